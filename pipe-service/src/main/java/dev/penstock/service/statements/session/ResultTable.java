package dev.penstock.service.statements.session;

import dev.penstock.query.rows.BoxedValues;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.types.ColumnType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a result from a list of items. Each column is declared with the function that gets its value from an item. */
public final class ResultTable<T> {
    /**
     * Small, because items may be fetched from the catalog on demand, and a query with a LIMIT needs only the first.
     */
    private static final int ROWS_PER_BATCH = 2048;

    private final List<ResultColumn> columns = new ArrayList<>();
    private final List<Function<T, ? extends @Nullable Object>> values = new ArrayList<>();

    public ResultTable<T> text(String name, Function<T, @Nullable String> value) {
        return column(name, ColumnType.Text.VARCHAR, value);
    }

    public ResultTable<T> number(String name, Function<T, @Nullable Long> value) {
        return column(name, ColumnType.Whole.INT, value);
    }

    public ResultTable<T> timestamp(String name, Function<T, @Nullable Instant> value) {
        return column(name, new ColumnType.Timestamp(3, true), value);
    }

    /** Adds Snowflake's four columns about a file's first error, under the given names. */
    public ResultTable<T> error(
            String message, String line, String character, String column, Function<T, @Nullable LoadError> error) {
        Function<T, Optional<LoadError>> any = item -> Optional.ofNullable(error.apply(item));
        Function<T, Optional<LoadError>> withLine = item -> any.apply(item).filter(found -> found.line() > 0);
        return text(message, item -> any.apply(item).map(LoadError::message).orElse(null))
                .number(line, item -> withLine.apply(item).map(LoadError::line).orElse(null))
                .number(
                        character,
                        item -> withLine.apply(item).map(LoadError::character).orElse(null))
                .text(column, item -> any.apply(item).map(LoadError::column).orElse(null));
    }

    public ResultBatches of(List<T> items) {
        return of(items.iterator());
    }

    public ResultBatches of(Iterator<T> remaining) {
        return new ResultBatches() {
            @Override
            public List<ResultColumn> columns() {
                return columns;
            }

            @Override
            public @Nullable ColumnBatch nextBatch() {
                return remaining.hasNext() ? batchOf(remaining) : null;
            }

            @Override
            public void close() {}
        };
    }

    public ResultTable<T> column(String name, ColumnType type, Function<T, ? extends @Nullable Object> value) {
        columns.add(new ResultColumn(name, type));
        values.add(value);
        return this;
    }

    private ColumnBatch batchOf(Iterator<T> items) {
        ColumnBatch batch =
                ColumnBatch.empty(columns.stream().map(ResultColumn::type).toList());
        while (batch.rows() < ROWS_PER_BATCH && !batch.isFull() && items.hasNext()) {
            T item = items.next();
            for (int index = 0; index < columns.size(); index++) {
                BoxedValues.append(
                        values.get(index).apply(item), columns.get(index).type(), batch.column(index));
            }
            batch.addRows(1);
        }
        return batch;
    }
}
