package dev.penstock.query.scan;

import dev.penstock.query.transfer.Transfer;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The columns that DuckDB asks of a scan's table function.
 *
 * @param columns the indexes of the table's columns to read
 * @param transfers how each of those columns is passed to DuckDB
 * @param vectors which vector of the output chunk each of them fills
 */
record Projection(List<Integer> columns, List<Transfer> transfers, List<Integer> vectors) {
    /**
     * A dummy first column. DuckDB asks for the first column when it needs only a row count, and this one costs nothing
     * to read.
     */
    static final String ROW_COUNT = "row_count";

    /** DuckDB SQL that selects the rows of a table function call, and restores each column to its type. */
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
