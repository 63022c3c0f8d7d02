package dev.penstock.expressions.functions;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Choice;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.Logic;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.names.Types;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Binary.Operator;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the tree of one expression into a term. */
final class TermBuilder {
    private static final int MAX_STEPS = 200;
    private static final Pattern INTERVAL_STEP = Pattern.compile("\\s*([+-]?[0-9]{1,18})\\s*([A-Za-z]+)?\\s*");
    private static final Set<String> AGGREGATES = Set.of(
            "COUNT",
            "COUNT_IF",
            "SUM",
            "AVG",
            "MIN",
            "MAX",
            "MEDIAN",
            "MODE",
            "ANY_VALUE",
            "LISTAGG",
            "ARRAY_AGG",
            "OBJECT_AGG",
            "STDDEV",
            "VARIANCE",
            "MIN_BY",
            "MAX_BY");

    /** These take a date part first, which may be a bare word. */
    private static final Set<String> OF_DATE_PARTS = Set.of(
            "DATEADD", "TIMEADD", "TIMESTAMPADD", "DATEDIFF", "TIMEDIFF", "TIMESTAMPDIFF", "DATE_TRUNC", "DATE_PART");

    private final Inputs inputs;
    private final ColumnType column;

    /** Operators have no position in the tree, so their errors take that of the last node that had one. */
    private @Nullable Position position;

    TermBuilder(Inputs inputs, ColumnType column) {
        this.column = column;
        this.inputs = inputs;
    }

    Term build(Expression expression) {
        return located(() -> term(expression));
    }

    /** Gives a position to an error that has none. */
    Term located(Supplier<Term> step) {
        try {
            return step.get();
        } catch (SqlException mistake) {
            throw mistake.position() != null
                    ? mistake
                    : new SqlException(
                            mistake.code(), mistake.sqlState(), String.valueOf(mistake.getMessage()), position);
        }
    }

    private Term term(Expression expression) {
        if (expression instanceof Expression.Column column) {
            return input(column, column.table(), column.name(), column.position());
        }
        if (expression instanceof Expression.Positional field) {
            return input(field, field.table(), "$" + field.number(), field.position());
        }
        if (expression instanceof Expression.Path path) {
            return bound(path).orElseGet(() -> path(path));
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
            return Term.NULL;
        }
        if (expression instanceof Expression.Call call) {
            return call(call);
        }
        if (expression instanceof Expression.Cast cast) {
            Term operand = term(cast.operand());
            position = cast.type().position();
            ColumnType type = Types.resolve(cast.type());
            return cast.lenient() ? operand.attempt(value -> Casts.cast(value, type)) : Casts.cast(operand, type);
        }
        if (expression instanceof Expression.Binary binary) {
            return binary(binary);
        }
        if (expression instanceof Expression.Negate negate) {
            return apply("-", term(negate.operand()));
        }
        return expression instanceof Expression.Case choice ? choice(choice) : predicate(expression);
    }

    private Term predicate(Expression expression) {
        if (expression instanceof Expression.And and) {
            return Logic.and(terms(and.operands()));
        }
        if (expression instanceof Expression.Or or) {
            return Logic.or(terms(or.operands()));
        }
        if (expression instanceof Expression.Not not) {
            return Logic.not(term(not.operand()));
        }
        if (expression instanceof Expression.IsNull test) {
            return Logic.isNull(term(test.operand()));
        }
        if (expression instanceof Expression.Comparison comparison) {
            return compare(comparison.operator(), term(comparison.left()), term(comparison.right()));
        }
        if (expression instanceof Expression.Between between) {
            List<Term> terms = Coercions.unify(terms(List.of(between.operand(), between.low(), between.high())));
            return terms.get(0)
                    .sharedBy(value ->
                            Logic.and(List.of(apply(">=", value, terms.get(1)), apply("<=", value, terms.get(2)))));
        }
        if (expression instanceof Expression.InList in) {
            List<Term> terms = Coercions.unify(terms(Stream.concat(Stream.of(in.operand()), in.candidates().stream())
                    .toList()));
            return terms.get(0)
                    .sharedBy(value -> Logic.or(terms.stream()
                            .skip(1)
                            .map(candidate -> Logic.equal(value, candidate))
                            .toList()));
        }
        if (expression instanceof Expression.Like like) {
            return apply(
                    like.ignoreCase() ? "ILIKE" : "LIKE",
                    term(like.operand()),
                    term(like.pattern()),
                    Term.text(Objects.requireNonNullElse(like.escape(), "")));
        }
        if (expression instanceof Expression.InQuery in) {
            // A query has no position, so the refusal takes the operand's.
            term(in.operand());
        }
        throw refusal(expression);
    }

    private static SqlException refusal(Expression expression) {
        if (expression instanceof Expression.Interval interval) {
            return SqlException.invalid(
                    "An INTERVAL can only be added to, or subtracted from, a date or time.", interval.position());
        }
        if (expression instanceof Expression.Default word) {
            return SqlException.invalid(
                    "DEFAULT is no expression. Leave the column out of the column list instead.", word.position());
        }
        return notRowByRow("A subquery", null);
    }

    private static SqlException notRowByRow(String subject, @Nullable Position where) {
        return new SqlException(
                "002300",
                "0A000",
                subject + " cannot be used here, where each row is computed from"
                        + " itself alone. Load the rows first, then use INSERT with a query.",
                where);
    }

    private Term input(Expression reference, @Nullable Name table, String name, Position where) {
        position = where;
        return bound(reference)
                .orElseThrow(() -> new SqlException(
                        "000904",
                        "42000",
                        "Invalid identifier '" + (table == null ? "" : table + ".") + name
                                + "'. A file's fields are $1, $2 and so on, and text goes in single quotes.",
                        where));
    }

    private Optional<Term> bound(Expression expression) {
        return inputs.bind(expression).map(input -> Term.input(input.slot(), input.type()));
    }

    private Term path(Expression.Path path) {
        Term value = term(path.operand());
        if (path.steps().size() > MAX_STEPS) {
            throw SqlException.invalid("The path is longer than the limit of " + MAX_STEPS + " steps.");
        }
        for (Expression.Path.Step step : path.steps()) {
            value = apply(
                    "GET",
                    value,
                    step instanceof Expression.Path.Key key
                            ? Term.text(key.name())
                            : Term.number(((Expression.Path.Index) step).index()));
        }
        return value;
    }

    private Term call(Expression.Call call) {
        String name = call.function();
        if (call.window() != null || AGGREGATES.contains(name)) {
            throw notRowByRow(
                    (call.window() != null ? "The window function " : "The aggregate ") + name, call.position());
        }
        if (!call.modifiers().isEmpty() || !call.withinGroup().isEmpty()) {
            throw SqlException.invalid(
                    name + " takes no *, DISTINCT, IGNORE NULLS or WITHIN GROUP here. List its arguments.",
                    call.position());
        }
        List<Term> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(
                    arguments.isEmpty() && OF_DATE_PARTS.contains(name) && argument instanceof Expression.Column word
                            ? Term.text(word.name())
                            : term(argument));
        }
        position = call.position();
        return Kernels.LIBRARY.call(name, arguments, column);
    }

    private Term binary(Expression.Binary binary) {
        boolean adds = binary.operator() == Operator.ADD;
        if (binary.right() instanceof Expression.Interval interval
                && (adds || binary.operator() == Operator.SUBTRACT)) {
            return shift(term(binary.left()), interval, adds ? 1 : -1);
        }
        if (binary.left() instanceof Expression.Interval interval && adds) {
            return shift(term(binary.right()), interval, 1);
        }
        String symbol = switch (binary.operator()) {
            case ADD -> "+";
            case SUBTRACT -> "-";
            case MULTIPLY -> "*";
            case DIVIDE -> "/";
            case MODULO -> "%";
            case CONCATENATE -> "||";
        };
        return apply(symbol, term(binary.left()), term(binary.right()));
    }

    private Term shift(Term start, Expression.Interval interval, int direction) {
        position = interval.position();
        Term moment = start;
        for (String text : interval.text().split(",", MAX_STEPS)) {
            Matcher step = INTERVAL_STEP.matcher(text);
            if (!step.matches()) {
                throw SqlException.invalid("An INTERVAL is whole numbers with units, as in '1 day, 2 hours'.");
            }
            moment = apply(
                    "DATEADD",
                    Term.text(Objects.requireNonNullElse(step.group(2), "SECOND")),
                    Term.number(direction * Long.parseLong(step.group(1))),
                    moment);
        }
        return moment;
    }

    private static Term compare(Expression.Comparison.Operator operator, Term left, Term right) {
        return switch (operator) {
            case EQUAL -> apply("=", left, right);
            case NOT_EQUAL -> apply("<>", left, right);
            case LESS -> apply("<", left, right);
            case LESS_OR_EQUAL -> apply("<=", left, right);
            case GREATER -> apply(">", left, right);
            case GREATER_OR_EQUAL -> apply(">=", left, right);
            case DISTINCT_FROM -> Logic.not(Logic.equalOrBothNull(left, right));
        };
    }

    private Term choice(Expression.Case choice) {
        Term subject = choice.subject() == null ? null : term(choice.subject());
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (Expression.Case.When branch : choice.branches()) {
            conditions.add(term(branch.condition()));
            results.add(term(branch.result()));
        }
        results.add(choice.otherwise() == null ? Term.NULL : term(choice.otherwise()));
        List<Term> branches = Coercions.widenForColumn(results, column);
        return subject == null
                ? Choice.among(conditions, branches)
                : subject.sharedBy(value -> Choice.among(
                        conditions.stream()
                                .map(other -> Logic.equal(value, other))
                                .toList(),
                        branches));
    }

    private List<Term> terms(List<Expression> expressions) {
        return expressions.stream().map(this::term).toList();
    }

    private static Term apply(String function, Term... arguments) {
        return Kernels.LIBRARY.call(function, List.of(arguments));
    }
}
