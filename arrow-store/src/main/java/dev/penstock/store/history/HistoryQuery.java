package dev.penstock.store.history;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * Builds and runs the SQL for a {@link HistoryFilter}. The history is indexed both by id and by time, so each query
 * adds 0 to the column whose index the database must not use.
 */
record HistoryQuery(Handle handle, HistoryFilter filter) {
    private static final String BY_ID = "id BETWEEN :first AND :last AND finished_at + 0 BETWEEN :from AND :until";
    private static final String BY_TIME = "id + 0 BETWEEN :first AND :last AND finished_at BETWEEN :from AND :until";

    /** A temporary table's lines are found only under its name, which ends with a comment and which only its session has. */
    private static final String ANY_PERMANENT_TABLE = ":table = '' AND table_name NOT LIKE '%/'";

    /** The lines behind a pipe's counts of failed and held files, found without a scan of its history. */
    private static final String SET_ASIDE = """
            id IN (SELECT (
                SELECT max(id + 0) FROM loads line WHERE line.location = set_aside.location
                    AND line.pipe || '' = set_aside.pipe AND line.status IN ('LOAD_FAILED', 'HELD'))
                FROM set_aside WHERE reason <> 'OLDER' AND set_aside.pipe = :pipe)""";

    List<HistoryLine> newest(long limit) {
        return lines(BY_ID + " ORDER BY id DESC", limit);
    }

    List<HistoryLine> oldest(long limit) {
        return lines(BY_ID + " ORDER BY id", limit);
    }

    List<HistoryLine> inOrderOfTime(long limit) {
        return lines(BY_TIME + " ORDER BY finished_at, id", limit);
    }

    /** The same filter, with its ids narrowed to its span of time, so that reading by id passes over no other lines. */
    HistoryFilter narrowed() {
        if (filter.finishedFrom().equals(HistoryFilter.ALL.finishedFrom())) {
            return filter;
        }
        return bound("SELECT coalesce(min(id + 0), 0), coalesce(max(id + 0), -1) FROM loads WHERE ", BY_TIME)
                .map((row, context) -> filter.ids(row.getLong(1), row.getLong(2)))
                .one();
    }

    private List<HistoryLine> lines(String rangeAndOrder, long limit) {
        return bound(LoadHistory.LINES, rangeAndOrder + " LIMIT :limit")
                .bind("limit", limit)
                .map((row, context) -> LoadHistory.line(row))
                .list();
    }

    private Query bound(String start, String end) {
        Query query = handle.createQuery(start
                + (filter.table() == null ? ANY_PERMANENT_TABLE : "table_name = :table")
                + " AND " + pipeCondition()
                + statusCondition()
                + (filter.onlyCurrent() ? " AND " + LoadHistory.CURRENT : "")
                + filter.locations().andCondition(index -> ":pattern" + index)
                + " AND " + end);
        List<String> patterns = filter.locations().patterns();
        for (int index = 0; index < patterns.size(); index++) {
            query.bind("pattern" + index, patterns.get(index));
        }
        return query.bind("table", Objects.toString(filter.table(), ""))
                .bind("pipe", Objects.toString(filter.pipe(), ""))
                .bind("first", filter.firstId())
                .bind("last", filter.lastId())
                .bind("from", filter.finishedFrom().toEpochMilli())
                .bind("until", filter.finishedUntil().toEpochMilli());
    }

    private String pipeCondition() {
        if (filter.pipe() == null) {
            return ":pipe = ''";
        }
        boolean onlyUnsettled = filter.onlyCurrent()
                && !filter.statuses().isEmpty()
                && Set.of(LoadStatus.LOAD_FAILED, LoadStatus.HELD).containsAll(filter.statuses());
        return onlyUnsettled ? SET_ASIDE : "pipe = :pipe";
    }

    private String statusCondition() {
        return filter.statuses().isEmpty()
                ? ""
                : filter.statuses().stream()
                        .sorted()
                        .map(status -> status == LoadStatus.REPLACED
                                ? LoadHistory.REPLACED
                                : "status = '" + status + "' AND NOT " + LoadHistory.REPLACED)
                        .collect(Collectors.joining(" OR ", " AND (", ")"));
    }
}
