package dev.penstock.service.statements.relations;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The last small results, kept in memory for RESULT_SCAN. Thread-safe. */
public final class RecentResults {
    private static final long MAX_BYTES_EACH = 8 << 20;
    private static final long MAX_BYTES = 32 << 20;
    private static final int MAX_RESULTS = 500;
    private static final int BYTES_PER_VALUE = 48;

    private record Kept(String user, List<ResultColumn> columns, List<List<@Nullable Object>> rows, long bytes) {}

    private final Map<String, Kept> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    /** The same rows, which are kept once they have been read to their end. */
    public Rows keeping(User user, String queryId, Rows rows) {
        return new Rows() {
            private final List<List<@Nullable Object>> read = new ArrayList<>();
            private long size =
                    (long) BYTES_PER_VALUE * (10 + 2L * rows.columns().size());

            @Override
            public List<ResultColumn> columns() {
                return rows.columns();
            }

            @Override
            public @Nullable List<@Nullable Object> next() {
                List<@Nullable Object> row = rows.next();
                if (size <= MAX_BYTES_EACH && row == null) {
                    keep(queryId, new Kept(user.name(), columns(), read, size));
                } else if (size <= MAX_BYTES_EACH && row != null) {
                    read.add(row);
                    size += row.stream().mapToLong(RecentResults::sizeOf).sum();
                }
                return row;
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    synchronized ExternalTable find(User user, String queryId) {
        Kept kept = oldestFirst.get(queryId);
        if (kept == null || !kept.user().equals(user.name())) {
            throw SqlException.invalid("The result of statement " + queryId
                    + " is not kept: only your own recent ones of up to 8 MiB are. Use CREATE TABLE AS.");
        }
        ResultTable<List<@Nullable Object>> layout = new ResultTable<>();
        IntStream.range(0, kept.columns().size())
                .forEach(i -> layout.column(
                        kept.columns().get(i).name(), kept.columns().get(i).type(), row -> row.get(i)));
        return RowsTable.of(layout, kept.rows()::iterator);
    }

    private synchronized void keep(String queryId, Kept result) {
        if (oldestFirst.put(queryId, result) == null) {
            bytes += result.bytes();
        }
        while (bytes > MAX_BYTES || oldestFirst.size() > MAX_RESULTS) {
            dropOne();
        }
    }

    /** The oldest of the user who has the most, so that one who polls does not push out the others'. */
    private void dropOne() {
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

    private static long sizeOf(@Nullable Object value) {
        return BYTES_PER_VALUE
                + (value instanceof String text
                        ? 2L * text.length()
                        : value instanceof byte[] binary ? binary.length : 0);
    }
}
