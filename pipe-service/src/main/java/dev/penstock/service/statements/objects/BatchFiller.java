package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.RowBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a query's rows into batches of a table, filling the columns that the query does not give. */
final class BatchFiller {
    /** Defaults are worked out for so many rows at once. */
    private static final int WINDOW = 1024;

    private final Table table;
    private final int[] givenPlaces;
    private final Map<Integer, ColumnDefaults.Filler> fillers = new LinkedHashMap<>();
    private boolean ended;

    BatchFiller(TableStore store, ZoneId zone, Table table, List<TableColumn> given) {
        this.table = table;
        this.givenPlaces = given.stream().mapToInt(table.columns()::indexOf).toArray();
        for (int place = 0; place < table.columns().size(); place++) {
            TableColumn column = table.columns().get(place);
            if (!given.contains(column)) {
                fillers.put(place, ColumnDefaults.filler(column, store, zone));
            }
        }
    }

    /** Empties the batch and puts the next rows in it; false if there are none. */
    boolean refill(ColumnBatch batch, Rows rows, long rowsBefore) {
        batch.truncate(0);
        while (!ended && !batch.isFull()) {
            int count = appendWindow(batch, rows);
            fillers.forEach((place, filler) -> filler.append(batch.column(place), count));
        }
        for (int place = 0; place < table.columns().size(); place++) {
            TableColumn column = table.columns().get(place);
            int firstNull = batch.column(place).nulls().nextSetBit(0);
            if (firstNull >= 0 && !column.nullable()) {
                throw new SqlException(
                        "100072",
                        "22000",
                        "NULL result in a non-nullable column: " + column.name() + ", in row "
                                + (rowsBefore + firstNull + 1) + ". Nothing was inserted.",
                        null);
            }
        }
        return batch.rows() > 0;
    }

    private int appendWindow(ColumnBatch batch, Rows rows) {
        int count = 0;
        for (; count < WINDOW && !batch.isFull(); count++) {
            List<@Nullable Object> row = rows.next();
            if (row == null) {
                ended = true;
                break;
            }
            for (int i = 0; i < givenPlaces.length; i++) {
                int place = givenPlaces[i];
                RowBatches.append(row.get(i), table.columns().get(place).type(), batch.column(place));
            }
            batch.addRows(1);
        }
        return count;
    }
}
