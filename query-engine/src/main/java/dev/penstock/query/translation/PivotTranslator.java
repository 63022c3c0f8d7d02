package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.functions.CallContext;
import dev.penstock.expressions.functions.Calls;
import dev.penstock.expressions.functions.Clauses;
import dev.penstock.expressions.functions.Comparisons;
import dev.penstock.expressions.functions.Destination;
import dev.penstock.expressions.functions.FunctionDefinition;
import dev.penstock.expressions.functions.FunctionRegistry;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates PIVOT as a GROUP BY of the source's other columns, with one conditional aggregate for each value. */
record PivotTranslator(QueryTranslator queries, Scope outer, Relation.Pivot pivot, From source) {
    private static final int MAX_VALUES = 1000;

    Output translate() {
        Translation translation = queries.translation();
        FunctionDefinition aggregate = FunctionRegistry.INSTANCE.function(pivot.function());
        if (!aggregate.kind().isAggregate()) {
            throw SqlException.invalid(
                    "PIVOT needs an aggregate function, such as SUM, and " + pivot.function() + " is none.",
                    pivot.position());
        }
        List<Field> columns = Field.shown(source.fields());
        Field measure = Field.require(columns, pivot.measure(), "PIVOT", pivot.position());
        Field key = Field.require(columns, pivot.column(), "PIVOT", pivot.position());
        List<Field> outputs = new ArrayList<>(columns.stream()
                .filter(field -> !field.equals(measure) && !field.equals(key))
                .toList());
        GroupBy groupBy = new GroupBy(List.of(new GroupBy.Entry("", Field.terms(outputs))));
        List<Term> matches = new ArrayList<>();
        for (Field value : values(key)) {
            Term matched = Comparisons.equalOrBothNull(key.term(), value.term(), translation.zone());
            matches.add(matched);
            Term cell = call(pivot.function(), call("IFF", matched, measure.term(), Term.untypedNull()));
            outputs.add(new Field(
                    value.name(),
                    pivot.defaultValue() == null ? cell : call("COALESCE", cell, constant(pivot.defaultValue()))));
        }
        if (outputs.isEmpty()) {
            throw SqlException.invalid("PIVOT found no values, so its result would have no column.", pivot.position());
        }
        SelectSteps steps = new SelectSteps(source, translation);
        if (pivot.values() instanceof Relation.PivotValues.Any) {
            steps.filter(List.of(requireOneOf(matches, key.term())));
        }
        steps.group(groupBy, Field.terms(outputs));
        return new Output(
                "SELECT " + steps.writer().write(", ", Field.terms(outputs)) + steps.sql(),
                outputs.stream().map(Field::column).toList());
    }

    /** The values that become columns, under the names of those columns. */
    private List<Field> values(Field key) {
        List<Field> values;
        if (pivot.values() instanceof Relation.PivotValues.Listed listed) {
            values = listed.values().stream()
                    .map(item ->
                            new Field(item.alias() == null ? item.text() : item.alias(), constant(item.expression())))
                    .toList();
        } else {
            Query query = pivot.values() instanceof Relation.PivotValues.Any any
                    ? distinct(
                            new SelectItem.Single(new Expression.Column(null, key.name(), pivot.position()), null, ""),
                            pivot.source(),
                            any.orderBy())
                    : ordered(((Relation.PivotValues.FromQuery) pivot.values()).query());
            Query limited = new Query(List.of(), query, List.of(), MAX_VALUES + 1L, 0);
            Environment.ColumnValues column =
                    queries.translation().environment().onlyColumn(outer.withNamedQueries(limited));
            values = column.values().stream()
                    .map(value -> found(value, column.type()))
                    .toList();
        }
        if (values.size() > MAX_VALUES) {
            throw SqlException.invalid(
                    "PIVOT has more than the limit of " + MAX_VALUES + " values. List fewer, or use GROUP BY.",
                    pivot.position());
        }
        if (values.stream().map(Field::name).distinct().count() < values.size()) {
            throw SqlException.invalid(
                    "PIVOT has the same value twice. List each once, or use SELECT DISTINCT.", pivot.position());
        }
        return values;
    }

    private Query ordered(Query subquery) {
        return subquery.orderBy().isEmpty()
                ? distinct(
                        new SelectItem.AllColumns(null, pivot.position()),
                        new Relation.Derived(subquery, null),
                        List.of())
                : subquery;
    }

    private static Query distinct(SelectItem item, Relation from, List<SortKey> orderBy) {
        QueryBody select = new QueryBody.Select(true, List.of(item), List.of(from), null, List.of(), null, null);
        SortKey byValue = new SortKey(new Expression.NumberLiteral(BigDecimal.ONE), false, false);
        return new Query(List.of(), select, orderBy.isEmpty() ? List.of(byValue) : orderBy, null, 0);
    }

    /** Turns a value that a query returned into a constant. As in Snowflake, a column's name keeps the quotes of text. */
    private Field found(@Nullable Object value, ColumnType type) {
        if (value == null) {
            return new Field("NULL", Term.untypedNull());
        }
        if (value instanceof Long || value instanceof BigDecimal) {
            BigDecimal number = new BigDecimal(value.toString());
            return new Field(number.toPlainString(), Term.number(number));
        }
        String text =
                value instanceof byte[] bytes ? HexFormat.of().withUpperCase().formatHex(bytes) : value.toString();

        return new Field(
                value instanceof Double || value instanceof Boolean ? text : "'" + text + "'",
                type instanceof Json ? call("PARSE_JSON", Term.text(text)) : Term.text(text));
    }

    /** The values of ANY come from an earlier query. A row that has been added since would silently have no column. */
    private Term requireOneOf(List<Term> matches, Term key) {
        Term unexpected = Calls.map(BOOLEAN, List.of(call("EQUAL_NULL", key, key)), row -> {
            throw new BadValueException(
                    "100000",
                    "22000",
                    "PIVOT met a value that its source did not have a moment earlier. Run the query again.");
        });
        List<Term> branches = Stream.concat(
                        matches.stream().flatMap(match -> Stream.of(match, Term.bool(true))),
                        Stream.of(Term.bool(false)))
                .toList();
        Term isKnown = matches.isEmpty()
                ? Term.bool(false)
                : requireNonNull(FunctionRegistry.INSTANCE.operators().get("CASE"))
                        .call("CASE", branches, context(), Clauses.NONE);
        return call("IFF", isKnown, Term.bool(true), unexpected);
    }

    private Term constant(Expression expression) {
        Term term = QueryResolver.binder(queries, outer.inner(From.NOTHING)).bind(expression);
        if (!term.isConstant()) {
            throw SqlException.invalid("The values and the default of PIVOT must be constants.", pivot.position());
        }
        return term;
    }

    private Term call(String function, Term... arguments) {
        return FunctionRegistry.INSTANCE.function(function).call(function, List.of(arguments), context(), Clauses.NONE);
    }

    private CallContext context() {
        return new CallContext(queries.translation().zone(), null, Destination.NONE);
    }
}
