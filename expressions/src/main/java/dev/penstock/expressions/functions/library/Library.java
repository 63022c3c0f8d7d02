package dev.penstock.expressions.functions.library;

import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Every function and operator, by its name in upper case or its symbol. */
public final class Library {
    static final int MANY = Integer.MAX_VALUE;

    private record Definition(int fewest, int most, Function<Arguments, Term> binder) {}

    private final Map<String, Definition> definitions = new TreeMap<>();

    public Library() {
        AddressFunctions.addTo(this);
        Arithmetic.addTo(this);
        ConditionalFunctions.addTo(this);
        ConversionFunctions.addTo(this);
        DateFunctions.addTo(this);
        EncodingFunctions.addTo(this);
        JsonFunctions.addTo(this);
        LikePatterns.addTo(this);
        NumberFunctions.addTo(this);
        RegexFunctions.addTo(this);
        TextFunctions.addTo(this);
        XmlFunctions.addTo(this);
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(definitions.keySet());
    }

    public Term call(String name, List<Term> arguments) {
        return call(name, arguments, TypeRules.UNTYPED);
    }

    /** A call within an expression that is loaded into a column of that type. */
    public Term call(String name, List<Term> arguments, ColumnType column) {
        Definition definition = definitions.get(name);
        if (definition == null) {
            List<String> words = names().stream()
                    .filter(word -> Character.isLetter(word.charAt(0)))
                    .toList();
            throw new SqlException(
                    "002140", "42601", "Unknown function " + name + "." + Suggestions.didYouMean(name, words), null);
        }
        if (arguments.size() < definition.fewest || arguments.size() > definition.most) {
            throw SqlException.invalid(name + " takes " + arity(definition) + ", not " + arguments.size() + ".");
        }
        return definition.binder.apply(new Arguments(name, arguments, column));
    }

    /** Defines a function under each of the names, which spaces separate. */
    void define(String names, int fewest, int most, Function<Arguments, Term> binder) {
        for (String name : names.split(" ", -1)) {
            definitions.put(name, new Definition(fewest, most, binder));
        }
    }

    /** Defines a conversion, and its twin with TRY_ that gives NULL where the first argument does not convert. */
    void defineWithTry(String names, int most, Function<Arguments, Term> binder) {
        define(names, 1, most, binder);
        define(
                "TRY_" + names.replace(" ", " TRY_"),
                1,
                most,
                call -> call.get(0).attempt(value -> {
                    List<Term> arguments = new ArrayList<>(call.all());
                    arguments.set(0, value);
                    return binder.apply(new Arguments(call.function(), arguments, call.column()));
                }));
    }

    private static String arity(Definition definition) {
        int last = definition.most == MANY ? definition.fewest : definition.most;
        String count =
                definition.most == MANY ? "at least " : definition.fewest < last ? definition.fewest + " to " : "";
        return count + last + (last == 1 ? " argument" : " arguments");
    }
}
