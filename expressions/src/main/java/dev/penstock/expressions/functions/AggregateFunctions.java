package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.REAL;

import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression.Call.Modifier;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.util.List;
import java.util.function.Function;

/** Functions of many rows whose order does not matter. Each also works over a window. */
final class AggregateFunctions {
    /** A median or percentile of exact numbers has this many more decimals than they have. */
    private static final int INTERPOLATED_DIGITS = 3;

    /** GROUPING gives one bit for each argument. */
    private static final int MAX_GROUPING_KEYS = 63;

    private AggregateFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("COUNT", Kind.COUNT, 0, FunctionRegistry.MANY, AggregateFunctions::count);
        registry.define("GROUPING GROUPING_ID", Kind.AGGREGATE, 1, MAX_GROUPING_KEYS, AggregateFunctions::grouping);
        define(
                registry,
                "COUNT_IF",
                1,
                call -> AggregateSql.of(
                        call, INT, "count", call.choose(call.all(), List.of(Term.bool(true), Term.untypedNull()))));
        define(
                registry,
                "APPROX_COUNT_DISTINCT HLL",
                1,
                call -> AggregateSql.of(call, INT, "approx_count_distinct", Comparisons.equalityKey(call.get(0))));
        define(registry, "SUM", 1, call -> sum(new AggregateSql(call), call.number(0)));
        define(registry, "AVG", 1, call -> {
            Term value = call.number(0);
            return Arithmetic.divide(sum(new AggregateSql(call), value), AggregateSql.of(call, INT, "count", value));
        });
        define(registry, "MIN", 1, call -> extreme(call, "min"));
        define(registry, "MAX", 1, call -> extreme(call, "max"));
        define(
                registry,
                "MIN_BY",
                2,
                call -> AggregateSql.of(
                        call, call.get(0).type(), "arg_min_null", call.get(0), Comparisons.sortKey(call.get(1))));
        define(
                registry,
                "MAX_BY",
                2,
                call -> AggregateSql.of(
                        call, call.get(0).type(), "arg_max_null", call.get(0), Comparisons.sortKey(call.get(1))));
        define(
                registry,
                "ANY_VALUE",
                1,
                call -> AggregateSql.of(call, call.get(0).type(), "any_value", call.get(0)));
        define(registry, "MODE", 1, AggregateFunctions::mode);
        define(
                registry,
                "BOOLAND_AGG",
                1,
                call -> AggregateSql.of(call, BOOLEAN, "bool_and", Coercions.condition(call.get(0))));
        define(
                registry,
                "BOOLOR_AGG",
                1,
                call -> AggregateSql.of(call, BOOLEAN, "bool_or", Coercions.condition(call.get(0))));
        define(registry, "MEDIAN", 1, call -> {
            Term value = interpolable(call.get(0));
            return AggregateSql.of(call, value.type(), "median", value);
        });
        statistic(registry, "STDDEV STDDEV_SAMP", "stddev_samp", 1);
        statistic(registry, "STDDEV_POP", "stddev_pop", 1);
        statistic(registry, "VARIANCE VARIANCE_SAMP VAR_SAMP", "var_samp", 1);
        statistic(registry, "VARIANCE_POP VAR_POP", "var_pop", 1);
        statistic(registry, "CORR", "corr", 2);
        statistic(registry, "COVAR_SAMP", "covar_samp", 2);
        statistic(registry, "COVAR_POP", "covar_pop", 2);
    }

    static Term sum(AggregateSql sql, Term number) {
        ColumnType type = TypeRules.isExact(number.type()) ? TypeRules.decimal(TypeRules.scale(number.type())) : REAL;
        return sql.call(type, "sum", number);
    }

    /** The number in a type that can hold a value between two of its values. */
    static Term interpolable(Term term) {
        Term value = Coercions.number(term);
        return TypeRules.isExact(value.type())
                ? Casts.cast(value, TypeRules.decimal(TypeRules.scale(value.type()) + INTERPOLATED_DIGITS))
                : value;
    }

    private static void define(FunctionRegistry registry, String names, int arguments, Function<Arguments, Term> bind) {
        registry.define(names, Kind.AGGREGATE, arguments, arguments, bind);
    }

    private static void statistic(FunctionRegistry registry, String names, String duckDbName, int arguments) {
        define(
                registry,
                names,
                arguments,
                call -> AggregateSql.of(
                        call,
                        REAL,
                        duckDbName,
                        call.all().stream().map(Coercions::real).toArray(Term[]::new)));
    }

    /** For a TIMESTAMP_TZ this is the most frequent instant, at the offset of the most frequent value. */
    private static Term mode(Arguments call) {
        Term value = call.get(0);
        Term key = Comparisons.equalityKey(value);
        Term mode = AggregateSql.of(call, key.type(), "mode", key);
        return value.type() instanceof TimestampTz
                ? TimestampOffsets.ofInstant(
                        mode, TimestampOffsets.offsetSeconds(AggregateSql.of(call, value.type(), "mode", value)))
                : mode;
    }

    private static Term extreme(Arguments call, String function) {
        Term value = call.get(0);
        return value.type() instanceof Json
                ? AggregateSql.of(call, value.type(), "arg_" + function, value, Comparisons.sortKey(value))
                : AggregateSql.of(call, value.type(), function, value);
    }

    /** With several arguments, COUNT counts the rows in which none is NULL. */
    private static Term count(Arguments call) {
        if (call.size() == 0 && !call.clauses().has(Modifier.STAR)) {
            throw SqlException.invalid("Give it * or something to count.");
        }
        boolean distinct = call.clauses().has(Modifier.DISTINCT);
        List<Term> values =
                distinct ? call.all().stream().map(Comparisons::equalityKey).toList() : call.all();
        if (values.size() <= 1) {
            return AggregateSql.of(call, INT, "count", values.toArray(Term[]::new));
        }
        AggregateSql sql = new AggregateSql(call);
        List<String> each = values.stream().map(sql::placeholder).toList();
        return sql.finish(
                INT,
                "count(" + (distinct ? "DISTINCT " : "") + "CASE WHEN " + String.join(" IS NOT NULL AND ", each)
                        + " IS NOT NULL THEN row(" + String.join(", ", each) + ") END)" + sql.over());
    }

    private static Term grouping(Arguments call) {
        if (call.clauses().over() != null || call.clauses().has(Modifier.DISTINCT)) {
            throw SqlException.invalid("It takes neither OVER nor DISTINCT.");
        }
        return new Term.Aggregate(INT, Term.Aggregate.GROUPING, call.all(), false);
    }
}
