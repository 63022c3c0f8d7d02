package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.OBJECT;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static dev.penstock.expressions.types.TypeRules.VARIANT;

import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression.Call.Modifier;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The aggregates that take WITHIN GROUP (ORDER BY ...). */
final class OrderedAggregates {
    private OrderedAggregates() {}

    static void addTo(FunctionRegistry registry) {
        Kind kind = Kind.ORDERED_AGGREGATE;
        registry.define(
                "PERCENTILE_CONT",
                kind,
                1,
                1,
                call -> percentile(call, "quantile_cont", AggregateFunctions::interpolable));
        registry.define("PERCENTILE_DISC", kind, 1, 1, call -> percentile(call, "quantile_disc", Coercions::number));
        registry.define(
                "LISTAGG",
                kind,
                1,
                2,
                call -> joined(
                        call, Coercions.text(element(call), call.zone()), call.literalTextOr(1, ""), VARCHAR, "%s"));
        registry.define("ARRAY_AGG ARRAYAGG", kind, 1, 1, OrderedAggregates::array);
        registry.define(
                "ARRAY_UNIQUE_AGG",
                Kind.AGGREGATE,
                1,
                1,
                call -> array(new Arguments(
                        call.function(),
                        call.all(),
                        call.context(),
                        new Clauses(
                                Set.of(Modifier.DISTINCT),
                                List.of(),
                                call.clauses().over()))));
        registry.define("OBJECT_AGG", kind, 2, 2, OrderedAggregates::object);
    }

    private static Term percentile(Arguments call, String duckDbName, UnaryOperator<Term> coercion) {
        List<Clauses.SortTerm> keys = call.clauses().withinGroup();
        if (keys.size() != 1) {
            throw SqlException.invalid("Give it WITHIN GROUP (ORDER BY x), with one key.");
        }
        if (!(call.get(0).literal() instanceof BigDecimal fraction)
                || fraction.signum() < 0
                || fraction.compareTo(BigDecimal.ONE) > 0) {
            throw call.wrong(0, "a literal number from 0 to 1");
        }
        Term value = coercion.apply(keys.get(0).term());
        return keys.get(0).descending()
                ? Arithmetic.negate(
                        AggregateSql.of(call, value.type(), duckDbName, Arithmetic.negate(value), call.get(0)))
                : AggregateSql.of(call, value.type(), duckDbName, value, call.get(0));
    }

    private static Term array(Arguments call) {
        return joined(call, call.cast(element(call), VARIANT), ",", ARRAY, "'[' || %s || ']'");
    }

    /** The value to collect. Under DISTINCT, equal VARIANTs must have the same text. */
    private static Term element(Arguments call) {
        Term value = call.get(0);
        return call.clauses().has(Modifier.DISTINCT) && value.type() instanceof ColumnType.Json
                ? Comparisons.equalityKey(value)
                : value;
    }

    /** The object is parsed once it is built, which refuses a repeated key. */
    private static Term object(Arguments call) {
        Term member = TextFunctions.concatenate(
                List.of(
                        Calls.retyped(Casts.cast(call.text(0), VARIANT), VARCHAR),
                        Term.text(":"),
                        Calls.retyped(call.variant(1), VARCHAR)),
                call.zone());
        return Calls.retyped(Coercions.document(joined(call, member, ",", VARCHAR, "'{' || %s || '}'")), OBJECT);
    }

    /** Joins the texts that are not NULL in the order of WITHIN GROUP, and puts the result in the place of {@code %s}. */
    private static Term joined(Arguments call, Term text, String separator, ColumnType type, String enclosing) {
        AggregateSql sql = new AggregateSql(call);
        String value = sql.placeholder(text);
        String between = sql.placeholder(Term.text(separator));
        List<Clauses.SortTerm> order = call.clauses().withinGroup();
        String joined;
        if (!call.clauses().has(Modifier.DISTINCT)) {
            joined = "string_agg(" + value + ", " + between + sql.orderBy(order) + ")" + sql.over();
        } else {
            if (order.size() > 1 || (order.size() == 1 && !order.get(0).term().equals(call.get(0)))) {
                throw SqlException.invalid("With DISTINCT, WITHIN GROUP can order only by the argument itself.");
            }
            // With DISTINCT, DuckDB orders only by the argument, so each text is paired with its key and sorted later.
            String pairs = "list(DISTINCT struct_pack(k := " + sql.placeholder(Comparisons.sortKey(call.get(0)))
                    + ", t := " + value + "))" + sql.over();
            String direction = !order.isEmpty() && order.get(0).descending() ? "DESC" : "ASC";
            String sorted = "list_sort(" + pairs + ", '" + direction + "')";
            if (call.get(0).type() instanceof TimestampTz) {
                // One instant has another text at each offset, so only the first pair with each key is kept.
                sorted = "invoke(lambda pairs: list_filter(pairs, lambda pair, i: i = 1 OR pair.k <> pairs[i - 1].k), "
                        + sorted + ")";
            }
            joined = "array_to_string(list_transform(" + sorted + ", lambda pair: pair.t), " + between + ")";
        }
        return sql.finish(type, enclosing.replace("%s", "coalesce(" + joined + ", '')"));
    }
}
