package dev.penstock.expressions.functions;

import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Every function and operator that COPY, defaults and queries can use. No other function of DuckDB's can be reached.
 * Where a method takes {@code names}, they are synonyms with spaces between them.
 */
public final class FunctionRegistry {
    static final int MANY = Integer.MAX_VALUE;

    public static final FunctionRegistry INSTANCE = new FunctionRegistry();

    private final SortedMap<String, FunctionDefinition> functions = new TreeMap<>();

    /** Kept apart from the functions, because SQL can reach these only through their own syntax. */
    private final SortedMap<String, FunctionDefinition> operators = new TreeMap<>();

    private FunctionRegistry() {
        AddressFunctions.addTo(this);
        AggregateFunctions.addTo(this);
        Arithmetic.addTo(this);
        ArrayFunctions.addTo(this);
        ArraySearchFunctions.addTo(this);
        CalendarFunctions.addTo(this);
        Comparisons.addTo(this);
        ConditionalFunctions.addTo(this);
        ConversionFunctions.addTo(this);
        DateFunctions.addTo(this);
        EncodingFunctions.addTo(this);
        FloatFunctions.addTo(this);
        GeneratorFunctions.addTo(this);
        HashFunction.addTo(this);
        JsonFunctions.addTo(this);
        LikePatterns.addTo(this);
        Logic.addTo(this);
        NumberFunctions.addTo(this);
        ObjectFunctions.addTo(this);
        OrderedAggregates.addTo(this);
        RegexFunctions.addTo(this);
        SessionFunctions.addTo(this);
        TextFunctions.addTo(this);
        TimeZoneFunctions.addTo(this);
        VariantTypeFunctions.addTo(this);
        WindowFunctions.addTo(this);
        WordFunctions.addTo(this);
        XmlFunctions.addTo(this);
    }

    /** The functions, by their names in upper case. */
    public Map<String, FunctionDefinition> functions() {
        return Collections.unmodifiableMap(functions);
    }

    /** The operators, by their symbols or keywords. */
    public Map<String, FunctionDefinition> operators() {
        return Collections.unmodifiableMap(operators);
    }

    /** The function of that name, or an error that suggests a similar one. */
    public FunctionDefinition function(String name) {
        FunctionDefinition definition = functions.get(name);
        if (definition == null) {
            throw new SqlException(
                    "002140",
                    "42601",
                    "Unknown function " + name + "." + Suggestions.didYouMean(name, functions.keySet()),
                    null);
        }
        return definition;
    }

    void define(String names, int minArguments, int maxArguments, Function<Arguments, Term> bind) {
        define(names, Kind.SCALAR, minArguments, maxArguments, bind);
    }

    void define(String names, Kind kind, int minArguments, int maxArguments, Function<Arguments, Term> bind) {
        FunctionDefinition definition = new FunctionDefinition(kind, minArguments, maxArguments, bind);
        for (String name : names.split(" ", -1)) {
            if (functions.put(name, definition) != null) {
                throw new IllegalStateException(name + " is defined twice.");
            }
        }
    }

    void defineWithDatePart(String names, int arguments, Function<Arguments, Term> bind) {
        define(names, Kind.SCALAR_WITH_DATE_PART, arguments, arguments, bind);
    }

    void defineConditional(String names, int minArguments, int maxArguments, Function<Arguments, Term> bind) {
        define(names, Kind.CONDITIONAL, minArguments, maxArguments, bind);
    }

    /** Defines a conversion, and its TRY_ form that gives NULL where the first argument does not convert. */
    void defineWithTry(String names, int maxArguments, Function<Arguments, Term> bind) {
        define(names, 1, maxArguments, bind);
        define(
                "TRY_" + names.replace(" ", " TRY_"),
                1,
                maxArguments,
                call -> Calls.orNull(call.get(0), value -> bind.apply(call.withFirst(value))));
    }

    void defineOperator(String symbol, int minArguments, int maxArguments, Function<Arguments, Term> bind) {
        operators.put(symbol, new FunctionDefinition(Kind.SCALAR, minArguments, maxArguments, bind));
    }

    void defineConditionalOperator(String keywords, Function<Arguments, Term> bind) {
        operators.put(keywords, new FunctionDefinition(Kind.CONDITIONAL, 2, MANY, bind));
    }
}
