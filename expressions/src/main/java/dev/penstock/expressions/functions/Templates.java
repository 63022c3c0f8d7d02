package dev.penstock.expressions.functions;

import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds pieces of the SQL templates that {@link Call#sql} describes. */
final class Templates {
    private Templates() {}

    /** The placeholders from {@code first} up to {@code end}, with a separator between them. */
    static String placeholders(int first, int end, String separator) {
        return IntStream.range(first, end).mapToObj(index -> "{" + index + "}").collect(Collectors.joining(separator));
    }

    /**
     * SQL that leaves a row to the Java kernel if any condition holds for it. This covers the edge cases in which DuckDB
     * differs, and gives the kernel's error messages. Null conditions are left out.
     */
    static String unless(String sql, @Nullable String... conditions) {
        String any = Stream.of(conditions).filter(Objects::nonNull).collect(Collectors.joining(" OR "));
        return any.isEmpty() ? sql : "CASE WHEN " + any + " THEN " + Call.KERNEL + " ELSE " + sql + " END";
    }

    /** The condition that an argument is outside a range, or null if it is a literal inside the range. */
    static @Nullable String outside(List<Term> arguments, int index, long min, long max) {
        boolean isInside = arguments.get(index).literal() instanceof BigDecimal value
                && value.compareTo(BigDecimal.valueOf(min)) >= 0
                && value.compareTo(BigDecimal.valueOf(max)) <= 0;
        return isInside ? null : "{" + index + "} NOT BETWEEN " + min + " AND " + max;
    }

    /** The condition that an exact argument has more digits before its point than given, or null if its type cannot. */
    static @Nullable String hasMoreDigits(List<Term> arguments, int index, int digits) {
        ColumnType type = arguments.get(index).type();
        return TypeRules.precision(type) - TypeRules.scale(type) <= digits
                ? null
                : "abs({" + index + "}::DOUBLE) >= 1e" + digits;
    }

    static String floorDiv(String dividend, long divisor) {
        return "(" + dividend + " // " + divisor + " - (" + dividend + " % " + divisor + " < 0)::BIGINT)";
    }

    static String floorMod(String dividend, long divisor) {
        return "((" + dividend + " % " + divisor + " + " + divisor + ") % " + divisor + ")";
    }
}
