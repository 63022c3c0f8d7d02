package dev.penstock.service.statements.objects;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a query's batches into full batches of a table, and fills the columns that the query does not give. */
final class BatchFiller {
    /** Rows are appended this many at a time, so that a batch of wide rows does not grow far past full. */
    private static final int WINDOW = 1024;

    private final Table table;
    private final int[] givenIndexes;
    private final Map<Integer, ColumnDefaults.Filler> fillers = new LinkedHashMap<>();
    private final ResultBatches source;
    private @Nullable ColumnBatch current;
    private int nextRow;

    BatchFiller(TableStore store, ZoneId zone, Table table, ResultBatches source, List<TableColumn> given) {
        this.source = source;
        this.table = table;
        Map<Long, Integer> indexesById = new LinkedHashMap<>();
        table.columns().forEach(column -> indexesById.put(column.id(), indexesById.size()));
        this.givenIndexes = given.stream()
                .mapToInt(column -> requireNonNull(indexesById.get(column.id())))
                .toArray();
        given.forEach(column -> indexesById.remove(column.id()));
        for (int omitted : indexesById.values()) {
            fillers.put(omitted, ColumnDefaults.filler(table.columns().get(omitted), store, zone));
        }
    }

    /** Empties the batch and fills it with the next rows. Returns false if there are none. */
    boolean refill(ColumnBatch batch, long rowsBefore) {
        batch.truncate(0);
        while (!batch.isFull() && hasMoreRows()) {
            appendWindow(requireNonNull(current), batch);
        }
        TargetTables.requireNotNull(
                table, batch, row -> ", in row " + (rowsBefore + row + 1) + ". Nothing was inserted.");
        return batch.rows() > 0;
    }

    private boolean hasMoreRows() {
        if (current == null || nextRow == current.rows()) {
            current = source.nextBatch();
            nextRow = 0;
        }
        return current != null;
    }

    private void appendWindow(ColumnBatch from, ColumnBatch to) {
        int count = Math.min(WINDOW, from.rows() - nextRow);
        for (int i = 0; i < givenIndexes.length; i++) {
            to.column(givenIndexes[i]).appendRows(from.column(i), nextRow, nextRow + count);
        }
        fillers.forEach((index, filler) -> filler.append(to.column(index), count));
        to.addRows(count);
        nextRow += count;
    }
}
