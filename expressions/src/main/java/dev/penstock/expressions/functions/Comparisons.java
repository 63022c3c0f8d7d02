package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.kernels.JsonKeys;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The comparison operators, and the keys by which values are sorted and matched. Every place that orders or matches
 * values uses these keys, so that a VARIANT compares by its value and not by its JSON text, and a TIMESTAMP_TZ by its instant.
 */
public final class Comparisons {
    /** Compares two arguments of a row that are not NULL. */
    interface Order {
        int compare(Row row, int left, int right);
    }

    private Comparisons() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineOperator("=", 2, 2, call -> equal(call.get(0), call.get(1), call.zone()));
        registry.defineOperator(
                "<>", 2, 2, call -> compare(equalityKeys(call.all(), call.zone()), "<>", order -> order != 0));
        registry.defineOperator("<", 2, 2, call -> compare(sortKeys(call), "<", order -> order < 0));
        registry.defineOperator("<=", 2, 2, call -> compare(sortKeys(call), "<=", order -> order <= 0));
        registry.defineOperator(">", 2, 2, call -> compare(sortKeys(call), ">", order -> order > 0));
        registry.defineOperator(">=", 2, 2, call -> compare(sortKeys(call), ">=", order -> order >= 0));
        registry.defineOperator("BETWEEN", 3, 3, call -> between(sortKeys(call)));
        registry.defineOperator("IN", 2, FunctionRegistry.MANY, call -> in(equalityKeys(call.all(), call.zone())));
        registry.define("EQUAL_NULL", 2, 2, call -> equalOrBothNull(call.get(0), call.get(1), call.zone()));
    }

    /** Whether values of the type can be equal although they are stored differently, and so have another key. */
    public static boolean needsEqualityKey(ColumnType type) {
        return type instanceof Json || type instanceof TimestampTz;
    }

    /** A term that is equal for two rows exactly if the given one is equal by SQL's rules. */
    public static Term equalityKey(Term term) {
        if (!(term.type() instanceof Json)) {
            return TimestampOffsets.withoutOffset(term);
        }
        // Strings with no escape and short whole numbers are canonical as they stand.
        String needsKernel = "NOT (starts_with({0}, '\"') AND NOT contains({0}, '\\'))"
                + " AND NOT regexp_full_match({0}, '0|-?[1-9][0-9]*') ";
        return Calls.map(term.type(), List.of(term), row -> JsonKeys.canonical(row.bytes(0), row.start(0), row.end(0)))
                .withSql(Templates.unless("{0}", needsKernel, "(strlen({0}) > 38 AND NOT starts_with({0}, '\"'))"));
    }

    /** A term whose plain order, by bytes if it is text, is the SQL order of the given one. */
    public static Term sortKey(Term term) {
        return term.type() instanceof Json
                ? Calls.map(VARCHAR, List.of(term), row -> JsonKeys.sortKey(row.bytes(0), row.start(0), row.end(0)))
                : TimestampOffsets.withoutOffset(term);
    }

    /** The equality keys of terms that are compared with each other, in their common type. */
    public static List<Term> equalityKeys(List<Term> terms, ZoneId zone) {
        return Coercions.unifyForComparison(terms, zone).stream()
                .map(Comparisons::equalityKey)
                .toList();
    }

    public static Term equal(Term left, Term right, ZoneId zone) {
        return compare(equalityKeys(List.of(left, right), zone), "=", order -> order == 0);
    }

    /** Equality in which NULL equals NULL and differs from every other value. */
    public static Term equalOrBothNull(Term left, Term right, ZoneId zone) {
        List<Term> keys = equalityKeys(List.of(left, right), zone);
        Order order = orderOf(keys.get(0).type());
        return Calls.includingNulls(
                        BOOLEAN,
                        keys,
                        (row, result) -> ((BooleanColumn) result)
                                .append(
                                        (row.isNull(0) || row.isNull(1))
                                                ? row.isNull(0) == row.isNull(1)
                                                : order.compare(row, 0, 1) == 0))
                .withSql("{0} IS NOT DISTINCT FROM {1}")
                .neverFailing();
    }

    /** The plain order of a type. For a VARIANT that is the order of its text, so compare its keys instead. */
    static Order orderOf(ColumnType type) {
        if (type instanceof Real) {
            // Adding zero makes -0.0 equal to 0.0. NaN equals itself and comes last.
            return (row, left, right) -> Double.compare(row.real(left) + 0.0, row.real(right) + 0.0);
        }
        if (type instanceof Decimal) {
            return (row, left, right) -> row.decimal(left).compareTo(row.decimal(right));
        }
        if (type instanceof TimestampTz) {
            // The offset breaks ties, as it does in DuckDB, so that both pick the same value for GREATEST.
            return (row, left, right) -> row.instant(left) == row.instant(right)
                    ? Integer.compare(row.offsetSeconds(left), row.offsetSeconds(right))
                    : Long.compare(row.instant(left), row.instant(right));
        }
        if (type instanceof Bool) {
            return (row, left, right) -> Boolean.compare(row.bool(left), row.bool(right));
        }
        return FixedColumn.widthOf(type) > 0
                ? (row, left, right) -> Long.compare(row.whole(left), row.whole(right))
                : (row, left, right) -> Arrays.compareUnsigned(
                        row.bytes(left),
                        row.start(left),
                        row.end(left),
                        row.bytes(right),
                        row.start(right),
                        row.end(right));
    }

    private static List<Term> sortKeys(Arguments call) {
        return Coercions.unifyForComparison(call.all(), call.zone()).stream()
                .map(Comparisons::sortKey)
                .toList();
    }

    private static Term compare(List<Term> keys, String operator, IntPredicate test) {
        Order order = orderOf(keys.get(0).type());
        return Calls.test(keys, row -> test.test(order.compare(row, 0, 1))).withSql("{0} " + operator + " {1}");
    }

    /** DuckDB's own BETWEEN may evaluate its operand twice, so the template repeats it and has it computed once. */
    private static Term between(List<Term> keys) {
        Order order = orderOf(keys.get(0).type());
        return Calls.mapIncludingNulls(BOOLEAN, keys, row -> {
                    if (row.isNull(0)) {
                        return null;
                    }
                    if ((!row.isNull(1) && order.compare(row, 0, 1) < 0)
                            || (!row.isNull(2) && order.compare(row, 0, 2) > 0)) {
                        return false;
                    }
                    return (row.isNull(1) || row.isNull(2)) ? null : true;
                })
                .withSql("{0} >= {1} AND {0} <= {2}")
                .neverFailing();
    }

    private static Term in(List<Term> keys) {
        Order order = orderOf(keys.get(0).type());
        Call in = Calls.mapIncludingNulls(BOOLEAN, keys, row -> {
                    boolean hasNull = row.isNull(0);
                    for (int candidate = 1; candidate < row.size() && !row.isNull(0); candidate++) {
                        if (row.isNull(candidate)) {
                            hasNull = true;
                        } else if (order.compare(row, 0, candidate) == 0) {
                            return true;
                        }
                    }
                    return hasNull ? null : false;
                })
                .withSql("{0} IN (" + Templates.placeholders(1, keys.size(), ", ") + ")")
                .neverFailing();
        // DuckDB may turn IN into a comparison for each candidate, which would repeat a volatile operand.
        return Terms.anyMatch(keys.subList(0, 1), Term::isVolatile)
                ? keys.get(0).sharedBy(operand -> in)
                : in;
    }
}
