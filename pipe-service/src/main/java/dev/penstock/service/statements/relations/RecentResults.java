package dev.penstock.service.statements.relations;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.runtime.users.User;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps recent small results in memory, for RESULT_SCAN. Thread-safe. */
public final class RecentResults {
    private static final long MAX_BYTES_EACH = 8 << 20;
    private static final long MAX_BYTES = 32 << 20;
    private static final int MAX_RESULTS = 500;

    /** An estimate of the objects around a column's values, and around its name and type. */
    private static final int BYTES_PER_COLUMN = 256;

    private record Kept(String user, List<ResultColumn> columns, List<ColumnBatch> batches, long bytes) {}

    private final Map<String, Kept> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    /** Passes a result through, and keeps it once it has been read to its end, unless it is too large. */
    public ResultBatches keeping(User user, String queryId, ResultBatches result) {
        return new ResultBatches() {
            private final List<ColumnBatch> read = new ArrayList<>();
            private long size = (long) BYTES_PER_COLUMN * result.columns().size();

            @Override
            public List<ResultColumn> columns() {
                return result.columns();
            }

            @Override
            public @Nullable ColumnBatch nextBatch() {
                ColumnBatch batch = result.nextBatch();
                if (batch != null) {
                    read.add(batch);
                    size += batch.columns().stream()
                            .mapToLong(column -> BYTES_PER_COLUMN + column.byteSize())
                            .sum();
                }
                if (size > MAX_BYTES_EACH) {
                    read.clear();
                } else if (batch == null) {
                    keep(queryId, new Kept(user.name(), columns(), read, size));
                }
                return batch;
            }

            @Override
            public void close() {
                result.close();
            }
        };
    }

    synchronized ExternalTable find(User user, String queryId) {
        Kept kept = oldestFirst.get(queryId);
        if (kept == null || !kept.user().equals(user.name())) {
            throw SqlException.invalid("The result of statement " + queryId
                    + " is not kept: only your own recent ones of up to 8 MiB are. Use CREATE TABLE AS.");
        }
        return new ResultRelation(kept.columns(), () -> ResultBatches.of(kept.columns(), kept.batches()));
    }

    private synchronized void keep(String queryId, Kept result) {
        if (oldestFirst.put(queryId, result) == null) {
            bytes += result.bytes();
        }
        while (bytes > MAX_BYTES || oldestFirst.size() > MAX_RESULTS) {
            evictOne();
        }
    }

    /**
     * Evicts the oldest result of the user who has the most, so that a polling client cannot evict other users'
     * results.
     */
    private void evictOne() {
        String busiest = Collections.max(
                        oldestFirst.values().stream()
                                .collect(Collectors.groupingBy(Kept::user, Collectors.counting()))
                                .entrySet(),
                        Map.Entry.comparingByValue())
                .getKey();
        Map.Entry<String, Kept> oldest = oldestFirst.entrySet().stream()
                .filter(entry -> entry.getValue().user().equals(busiest))
                .findFirst()
                .orElseThrow();
        bytes -= oldest.getValue().bytes();
        oldestFirst.remove(oldest.getKey());
    }
}
