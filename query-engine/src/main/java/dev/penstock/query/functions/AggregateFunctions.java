package dev.penstock.query.functions;

import static dev.penstock.query.functions.Signature.Kind.AGGREGATE;
import static dev.penstock.query.functions.Signature.Kind.ORDERED_AGGREGATE;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Arithmetic;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Functions of many rows. Each also works over a window. */
final class AggregateFunctions {
    private static final int INTERPOLATED_DIGITS = 3;

    private AggregateFunctions() {}

    static void addTo(Registry registry) {
        registry.add("COUNT", AGGREGATE, 0, Signature.MANY, AggregateFunctions::count);
        registry.add(
                "COUNT_IF",
                AGGREGATE,
                1,
                1,
                call -> call.across(
                        INT, "count", Term.of(INT, "CASE WHEN %s THEN 1 END", Coercions.condition(call.get(0)))));
        registry.add(
                "APPROX_COUNT_DISTINCT HLL",
                AGGREGATE,
                1,
                1,
                call -> call.across(INT, "approx_count_distinct", call.get(0)));
        registry.add("SUM", AGGREGATE, 1, 1, AggregateFunctions::sum);
        registry.add(
                "AVG",
                AGGREGATE,
                1,
                1,
                call -> Arithmetic.divide(sum(call), call.across(INT, "count", call.number(0))));
        for (String name : List.of("MIN", "MAX", "ANY_VALUE", "MODE")) {
            registry.add(name, AGGREGATE, 1, 1, call -> call.across(call.get(0).type(), name, call.get(0)));
        }
        Map.of("MIN_BY", "arg_min_null", "MAX_BY", "arg_max_null")
                .forEach((name, spelling) -> registry.add(
                        name,
                        AGGREGATE,
                        2,
                        2,
                        call -> call.across(call.get(0).type(), spelling, call.get(0), call.get(1))));
        Map.of("BOOLAND_AGG", "bool_and", "BOOLOR_AGG", "bool_or")
                .forEach((name, spelling) -> registry.add(
                        name,
                        AGGREGATE,
                        1,
                        1,
                        call -> call.across(TypeRules.BOOLEAN, spelling, Coercions.condition(call.get(0)))));
        statistic(registry, "STDDEV STDDEV_SAMP", "stddev_samp", 1);
        statistic(registry, "STDDEV_POP", "stddev_pop", 1);
        statistic(registry, "VARIANCE VARIANCE_SAMP VAR_SAMP", "var_samp", 1);
        statistic(registry, "VARIANCE_POP VAR_POP", "var_pop", 1);
        statistic(registry, "CORR", "corr", 2);
        statistic(registry, "COVAR_SAMP", "covar_samp", 2);
        statistic(registry, "COVAR_POP", "covar_pop", 2);
        registry.add("MEDIAN", AGGREGATE, 1, 1, call -> {
            Term value = interpolable(call.get(0));
            return call.across(value.type(), "median", value);
        });
        registry.add(
                "PERCENTILE_CONT",
                ORDERED_AGGREGATE,
                1,
                1,
                call -> percentile(call, "quantile_cont", AggregateFunctions::interpolable));
        registry.add(
                "PERCENTILE_DISC",
                ORDERED_AGGREGATE,
                1,
                1,
                call -> percentile(call, "quantile_disc", Coercions::number));
        registry.add(
                "LISTAGG",
                ORDERED_AGGREGATE,
                1,
                2,
                call -> call.joined(call.get(0), Coercions::text, call.size() == 2 ? call.literalText(1) : ""));
    }

    private static void statistic(Registry registry, String names, String spelling, int arguments) {
        registry.add(
                names,
                AGGREGATE,
                arguments,
                arguments,
                call -> call.across(
                        TypeRules.REAL,
                        spelling,
                        call.all().stream().map(Coercions::real).toArray()));
    }

    private static Term count(Arguments call) {
        if (call.size() == 0 && !call.call().modifiers().contains(Expression.Call.Modifier.STAR)) {
            throw SqlException.invalid("Give it * or something to count.");
        }
        if (call.size() <= 1) {
            return call.across(INT, "count", call.size() == 0 ? "*" : call.get(0));
        }
        return call.across(
                INT,
                "count",
                Term.of(
                        INT,
                        "CASE WHEN %s THEN row(%s) END",
                        ConditionalFunctions.noneNull(call.all()),
                        Term.join(", ", call.all())));
    }

    private static Term sum(Arguments call) {
        Term value = call.number(0);
        ColumnType type =
                TypeRules.isExact(value.type()) ? TypeRules.decimal(TypeRules.scale(value.type())) : TypeRules.REAL;
        return Term.of(type, "%s::%s", call.across(type, "sum", value), Term.carrier(type));
    }

    private static Term interpolable(Term term) {
        Term value = Coercions.number(term);
        return TypeRules.isExact(value.type())
                ? Casts.cast(value, TypeRules.decimal(TypeRules.scale(value.type()) + INTERPOLATED_DIGITS))
                : value;
    }

    private static Term percentile(Arguments call, String spelling, UnaryOperator<Term> coercion) {
        List<SortKey> keys = call.call().withinGroup();
        if (keys.size() != 1) {
            throw SqlException.invalid("Give it WITHIN GROUP (ORDER BY x), with one key.");
        }
        Term value = coercion.apply(call.site().translate(keys.get(0).expression()));
        Term fraction = Term.number(call.literalNumber(0, 0, 1));
        if (keys.get(0).descending()) {
            return Arithmetic.negate(call.across(value.type(), spelling, Arithmetic.negate(value), fraction));
        }
        return call.across(value.type(), spelling, value, fraction);
    }
}
