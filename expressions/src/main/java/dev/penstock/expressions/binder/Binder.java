package dev.penstock.expressions.binder;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.functions.CallContext;
import dev.penstock.expressions.functions.Calls;
import dev.penstock.expressions.functions.Casts;
import dev.penstock.expressions.functions.Clauses;
import dev.penstock.expressions.functions.Destination;
import dev.penstock.expressions.functions.FunctionDefinition;
import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.functions.FunctionRegistry;
import dev.penstock.expressions.functions.QuerySession;
import dev.penstock.expressions.names.Types;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Call.Modifier;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the syntax tree of an expression into a typed tree. COPY, column defaults and queries all use it, so an
 * expression has one type and one meaning wherever it is written.
 *
 * <p>One binder returns the same node for expressions that are written alike, unless they are volatile. That is how
 * the back ends know to compute them once, and how a select list is matched with its GROUP BY. Not thread-safe.
 */
public final class Binder {
    private static final int MAX_PATH_STEPS = 200;
    private static final Pattern INTERVAL_STEP = Pattern.compile("\\s*([+-]?[0-9]{1,18})\\s*([A-Za-z]+)?\\s*");
    private static final FunctionRegistry REGISTRY = FunctionRegistry.INSTANCE;

    private record CallKey(
            FunctionDefinition function, List<Term> arguments, Destination destination, Clauses clauses) {}

    private record CastKey(Term operand, ColumnType type, boolean lenient) {}

    private final Resolver resolver;
    private final ZoneId zone;
    private final boolean usesDestinations;
    private final Map<CallKey, Term> calls = new HashMap<>();
    private final Map<CastKey, Term> casts = new HashMap<>();

    /** Operators have no position in the syntax tree, so their errors take that of the last node that had one. */
    private @Nullable Position position;

    /** The zone is the session's time zone. */
    public Binder(Resolver resolver, ZoneId zone) {
        this(resolver, zone, true);
    }

    private Binder(Resolver resolver, ZoneId zone, boolean usesDestinations) {
        this.resolver = resolver;
        this.zone = zone;
        this.usesDestinations = usesDestinations;
    }

    /** A binder that ignores {@link Destination}s, because a GROUP BY key must bind alike wherever it is repeated. */
    public static Binder forGroupedQuery(Resolver resolver, ZoneId zone) {
        return new Binder(resolver, zone, false);
    }

    /** Binds an expression, or throws a {@link SqlException} if a name or function is unknown, or the types do not fit */
    public Term bind(Expression expression) {
        return bind(expression, Destination.NONE);
    }

    public Term bind(Expression expression, Destination destination) {
        return withPosition(() -> term(expression, destination));
    }

    /** Runs a step, and gives an error that has no position that of the expression that was bound last. */
    public Term withPosition(Supplier<Term> step) {
        try {
            return step.get();
        } catch (SqlException error) {
            throw error.position() != null
                    ? error
                    : new SqlException(error.code(), error.sqlState(), String.valueOf(error.getMessage()), position);
        }
    }

    private Term term(Expression expression, Destination destination) {
        if (expression instanceof Expression.Column column) {
            position = column.position();
            return resolver.column(column);
        }
        if (expression instanceof Expression.Positional field) {
            position = field.position();
            return resolver.column(field);
        }
        if (expression instanceof Expression.Path path) {
            return resolver.path(path).orElseGet(() -> path(path));
        }
        if (expression instanceof Expression.NumberLiteral number) {
            return Term.number(number.value());
        }
        if (expression instanceof Expression.TextLiteral text) {
            return Term.text(text.value());
        }
        if (expression instanceof Expression.BooleanLiteral bool) {
            return Term.bool(bool.value());
        }
        if (expression instanceof Expression.NullLiteral) {
            return Term.untypedNull();
        }
        if (expression instanceof Expression.Call call) {
            return call(call, destination);
        }
        if (expression instanceof Expression.Cast cast) {
            return cast(cast, destination);
        }
        if (expression instanceof Expression.Binary binary) {
            return binary(binary, destination.indirect());
        }
        if (expression instanceof Expression.Negate negate) {
            return operator("-", List.of(term(negate.operand(), destination.indirect())));
        }
        if (expression instanceof Expression.Case choice) {
            return choice(choice, destination);
        }
        if (expression instanceof Expression.Subquery subquery) {
            return query("A subquery").scalarSubquery(subquery.query());
        }
        if (expression instanceof Expression.Interval interval) {
            throw SqlException.invalid(
                    "An INTERVAL can only be added to, or subtracted from, a date or time.", interval.position());
        }
        if (expression instanceof Expression.Tuple tuple) {
            throw SqlException.invalid(
                    "A list of values in parentheses can stand only before IN, = or <>, or in GROUP BY.",
                    tuple.position());
        }
        if (expression instanceof Expression.Default word) {
            throw SqlException.invalid(
                    "DEFAULT can stand only in the VALUES of an INSERT. Elsewhere, leave the column out of the column list.",
                    word.position());
        }
        return predicate(expression);
    }

    private Term predicate(Expression expression) {
        if (expression instanceof Expression.And and) {
            return operator("AND", terms(and.operands()));
        }
        if (expression instanceof Expression.Or or) {
            return operator("OR", terms(or.operands()));
        }
        if (expression instanceof Expression.Not not) {
            return operator("NOT", terms(List.of(not.operand())));
        }
        if (expression instanceof Expression.IsNull test) {
            return operator("IS NULL", terms(List.of(test.operand())));
        }
        if (expression instanceof Expression.Comparison comparison) {
            return compare(comparison.operator(), terms(List.of(comparison.left(), comparison.right())));
        }
        if (expression instanceof Expression.Between between) {
            return operator("BETWEEN", terms(List.of(between.operand(), between.low(), between.high())));
        }
        if (expression instanceof Expression.InList in) {
            List<Term> terms = terms(Stream.concat(Stream.of(in.operand()), in.candidates().stream())
                    .toList());
            return resolver.query()
                    .flatMap(query -> query.inLongList(terms.get(0), terms.subList(1, terms.size())))
                    .orElseGet(() -> operator("IN", terms));
        }
        if (expression instanceof Expression.Like like) {
            Expression escape = new Expression.TextLiteral(Objects.requireNonNullElse(like.escape(), ""));
            return operator(
                    like.ignoreCase() ? "ILIKE" : "LIKE", terms(List.of(like.operand(), like.pattern(), escape)));
        }
        if (expression instanceof Expression.InQuery in) {
            if (in.operand() instanceof Expression.Tuple tuple) {
                return query("A subquery").tupleIn(terms(tuple.values()), in.query());
            }
            Term operand = term(in.operand(), Destination.NONE);
            return query("A subquery").in(operand, in.query());
        }
        return query("A subquery").exists(((Expression.Exists) expression).query());
    }

    private Term compare(Expression.Comparison.Operator operator, List<Term> operands) {
        return switch (operator) {
            case EQUAL -> operator("=", operands);
            case NOT_EQUAL -> operator("<>", operands);
            case LESS -> operator("<", operands);
            case LESS_OR_EQUAL -> operator("<=", operands);
            case GREATER -> operator(">", operands);
            case GREATER_OR_EQUAL -> operator(">=", operands);
            case DISTINCT_FROM -> operator("NOT", List.of(function("EQUAL_NULL", operands)));
        };
    }

    private Term cast(Expression.Cast cast, Destination outer) {
        ColumnType type = Types.resolve(cast.type());
        Term operand = term(cast.operand(), TypeRules.isNumber(type) ? Destination.of(type) : outer.indirect());
        position = cast.type().position();
        return casts.computeIfAbsent(
                new CastKey(operand, type, cast.lenient()),
                key -> cast.lenient()
                        ? Calls.orNull(operand, value -> Casts.cast(value, type, zone))
                        : Casts.cast(operand, type, zone));
    }

    private Term path(Expression.Path path) {
        Term value = term(path.operand(), Destination.NONE);
        if (path.steps().size() > MAX_PATH_STEPS) {
            throw SqlException.invalid("The path is longer than the limit of " + MAX_PATH_STEPS + " steps.");
        }
        for (Expression.Path.Step step : path.steps()) {
            Term selector = step instanceof Expression.Path.Key key
                    ? Term.text(key.name())
                    : Term.number(((Expression.Path.Index) step).index());
            value = function("GET", List.of(value, selector));
        }
        return value;
    }

    private Term binary(Expression.Binary binary, Destination destination) {
        boolean adds = binary.operator() == Expression.Binary.Operator.ADD;
        if (binary.right() instanceof Expression.Interval interval
                && (adds || binary.operator() == Expression.Binary.Operator.SUBTRACT)) {
            return addInterval(term(binary.left(), Destination.NONE), interval, adds ? 1 : -1);
        }
        if (binary.left() instanceof Expression.Interval interval && adds) {
            return addInterval(term(binary.right(), Destination.NONE), interval, 1);
        }
        List<Term> operands = List.of(term(binary.left(), destination), term(binary.right(), destination));
        return switch (binary.operator()) {
            case ADD -> operator("+", operands);
            case SUBTRACT -> operator("-", operands);
            case MULTIPLY -> operator("*", operands);
            case DIVIDE -> operator("/", operands);
            case MODULO -> function("MOD", operands);
            case CONCATENATE -> function("CONCAT", operands);
        };
    }

    /** Adds the steps of an interval such as {@code '1 month, -2 days'} one after another. */
    private Term addInterval(Term start, Expression.Interval interval, int direction) {
        position = interval.position();
        Term result = start;
        for (String text : interval.text().split(",", MAX_PATH_STEPS)) {
            Matcher step = INTERVAL_STEP.matcher(text);
            if (!step.matches()) {
                throw SqlException.invalid("An INTERVAL is whole numbers with units, as in '1 day, 2 hours'.");
            }
            Term part = Term.text(Objects.requireNonNullElse(step.group(2), "SECOND"));
            result = function("DATEADD", List.of(part, Term.number(direction * Long.parseLong(step.group(1))), result));
        }
        return result;
    }

    private Term choice(Expression.Case choice, Destination destination) {
        List<Term> arguments = new ArrayList<>();
        if (choice.subject() != null) {
            arguments.add(term(choice.subject(), Destination.NONE));
        }
        for (Expression.Case.When branch : choice.branches()) {
            arguments.add(term(branch.condition(), Destination.NONE));
            arguments.add(term(branch.result(), destination));
        }
        arguments.add(choice.otherwise() == null ? Term.untypedNull() : term(choice.otherwise(), destination));
        FunctionDefinition definition =
                requireNonNull(REGISTRY.operators().get(choice.subject() == null ? "CASE" : "CASE OF"));
        return apply("CASE", definition, arguments, destination, Clauses.NONE);
    }

    private Term call(Expression.Call call, Destination destination) {
        String name = call.function();
        position = call.position();
        FunctionDefinition definition = REGISTRY.function(name);
        Kind kind = definition.kind();
        if (!kind.isScalar() || call.window() != null) {
            query((call.window() != null || kind.needsWindow() ? "The window function " : "The aggregate ") + name);
        }
        ClauseBinder.check(call, kind);
        return kind.isAggregate() && call.window() == null
                ? query(name).aggregate(() -> call(call, definition, destination))
                : call(call, definition, destination);
    }

    private Term call(Expression.Call call, FunctionDefinition definition, Destination destination) {
        String name = call.function();
        Kind kind = definition.kind();
        List<Term> arguments = arguments(call, kind, kind == Kind.CONDITIONAL ? destination : destination.indirect());
        Clauses clauses = new ClauseBinder(key -> term(key, Destination.NONE)).bind(call);
        position = call.position();
        try {
            return apply(name, definition, arguments, destination, clauses);
        } catch (SqlException error) {
            String message = String.valueOf(error.getMessage());
            throw new SqlException(
                    error.code(),
                    error.sqlState(),
                    message.contains(name + " ") ? message : name + ": " + message,
                    position);
        }
    }

    private List<Term> arguments(Expression.Call call, Kind kind, Destination destination) {
        if (kind == Kind.SCALAR_WITH_STAR && call.modifiers().contains(Modifier.STAR)) {
            return query(call.function() + "(*)").namesAndValues();
        }
        List<Term> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            boolean isDatePart = arguments.isEmpty() && kind == Kind.SCALAR_WITH_DATE_PART;
            if (isDatePart && argument instanceof Expression.Column word && word.table() == null) {
                arguments.add(Term.text(word.name().toUpperCase(Locale.ROOT)));
            } else if (isDatePart && argument instanceof Expression.TextLiteral word) {
                arguments.add(Term.text(word.value().toUpperCase(Locale.ROOT)));
            } else {
                arguments.add(term(argument, destination));
            }
        }
        return arguments;
    }

    private List<Term> terms(List<Expression> expressions) {
        List<Term> terms = new ArrayList<>();
        for (Expression expression : expressions) {
            terms.add(term(expression, Destination.NONE));
        }
        return terms;
    }

    private Term operator(String symbol, List<Term> operands) {
        return apply(
                symbol, requireNonNull(REGISTRY.operators().get(symbol)), operands, Destination.NONE, Clauses.NONE);
    }

    private Term function(String name, List<Term> arguments) {
        return apply(name, REGISTRY.function(name), arguments, Destination.NONE, Clauses.NONE);
    }

    private Term apply(
            String name, FunctionDefinition definition, List<Term> arguments, Destination wanted, Clauses clauses) {
        Destination destination = usesDestinations && definition.kind() == Kind.CONDITIONAL ? wanted : Destination.NONE;
        CallKey key = new CallKey(definition, arguments, destination, clauses);
        Term term = calls.get(key);
        if (term == null) {
            QuerySession session =
                    resolver.query().map(Resolver.QueryFeatures::session).orElse(null);
            term = definition.call(name, arguments, new CallContext(zone, session, destination), clauses);
            if (!term.isVolatile()) {
                calls.put(key, term);
            }
        }
        return term;
    }

    /** Refuses the subject unless the expression stands in a query. */
    private Resolver.QueryFeatures query(String subject) {
        return resolver.query()
                .orElseThrow(() -> new SqlException(
                        "002300",
                        "0A000",
                        subject
                                + " cannot be used here, where each row is computed from itself alone. Load the rows first, then use INSERT with a query.",
                        position));
    }
}
