package dev.penstock.query.scan;

import dev.penstock.query.terms.Transfer;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * What DuckDB wants of a table function.
 *
 * @param columns the indexes of the table's columns to read
 * @param transfers for each of them, how it crosses
 * @param vectors for each of them, which vector of the output it fills
 */
record Projection(List<Integer> columns, List<Transfer> transfers, List<Integer> vectors) {
    /**
     * The first column. DuckDB asks for that one when it needs only to know how many rows there are, and this way no
     * values are read for it.
     */
    static final String ROW_COUNT = "row_count";

    /** A query for the rows of a table function whose columns have the types. */
    static String rowsSql(List<ColumnType> types, String call) {
        List<String> columns = IntStream.range(0, types.size())
                .mapToObj(index -> Transfer.of(types.get(index)).restore(columnName(index), types.get(index)))
                .toList();
        return "SELECT " + String.join(", ", columns) + " FROM " + call;
    }

    private static String columnName(int index) {
        return "c" + index;
    }

    static void declare(List<ColumnType> types, DuckDBTableFunctionBindInfo info) {
        info.addResultColumn(ROW_COUNT, DuckDBColumnType.BIGINT);
        for (int index = 0; index < types.size(); index++) {
            info.addResultColumn(columnName(index), Transfer.of(types.get(index)).vectorType);
        }
    }

    static Projection of(List<ColumnType> types, DuckDBTableFunctionInitInfo info) {
        List<Integer> vectors = IntStream.range(0, (int) info.getColumnCount())
                .filter(vector -> info.getColumnIndex(vector) > 0)
                .boxed()
                .toList();
        List<Integer> columns = vectors.stream()
                .map(vector -> (int) info.getColumnIndex(vector) - 1)
                .toList();
        return new Projection(
                columns, columns.stream().map(types::get).map(Transfer::of).toList(), vectors);
    }
}
