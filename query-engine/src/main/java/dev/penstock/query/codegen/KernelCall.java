package dev.penstock.query.codegen;

import dev.penstock.expressions.tree.Term;
import dev.penstock.query.transfer.Transfer;
import dev.penstock.store.types.ColumnType.Binary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.duckdb.DuckDBColumnType;

/**
 * A part of a query's typed tree that DuckDB hands back to Java to evaluate. The SQL calls one of a few functions, which
 * {@code KernelRunner} registers, with this call's id and then its parameters.
 *
 * @param id unique in the process
 * @param parameters the nodes below {@code root} whose values DuckDB computes
 */
public record KernelCall(long id, Term root, List<Term> parameters) {
    /** The types in which parameters can be passed. All of one call's have the same, and any value can go as text. */
    public static final List<DuckDBColumnType> PARAMETER_TYPES = List.of(
            DuckDBColumnType.BIGINT, DuckDBColumnType.HUGEINT, DuckDBColumnType.DOUBLE, DuckDBColumnType.VARCHAR);

    /** The name of the function in DuckDB that runs the calls of one signature. */
    public static String functionName(DuckDBColumnType parameters, DuckDBColumnType result, boolean isVolatile) {
        return ((isVolatile ? "volatile_kernel_" : "kernel_") + parameters + "_" + result).toLowerCase(Locale.ROOT);
    }

    public DuckDBColumnType parameterType() {
        List<DuckDBColumnType> types = parameters.stream()
                .map(parameter -> switch (Transfer.of(parameter.type())) {
                    case LONG, DAYS -> DuckDBColumnType.BIGINT;
                    case TIMESTAMP_TZ -> DuckDBColumnType.HUGEINT;
                    case DOUBLE -> DuckDBColumnType.DOUBLE;
                    default -> DuckDBColumnType.VARCHAR;
                })
                .distinct()
                .toList();
        if (types.isEmpty()) {
            return DuckDBColumnType.BIGINT;
        }
        return types.size() == 1 ? types.get(0) : DuckDBColumnType.VARCHAR;
    }

    /** The SQL of the call, given that of each parameter. */
    String sql(List<String> values, boolean isVolatile) {
        DuckDBColumnType parameterType = parameterType();
        List<String> arguments = new ArrayList<>(List.of(Long.toString(id)));
        for (int index = 0; index < values.size(); index++) {
            String value = values.get(index);
            arguments.add(
                    parameters.get(index).type() instanceof Binary
                            ? "hex(" + value + ")"
                            : value + "::" + parameterType);
        }
        Transfer result = Transfer.of(root.type());
        return result.restore(
                functionName(parameterType, result.vectorType, isVolatile) + "(" + DuckDbSql.join(", ", arguments)
                        + ")",
                root.type());
    }
}
