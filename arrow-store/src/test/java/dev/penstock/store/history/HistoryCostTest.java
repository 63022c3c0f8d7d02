package dev.penstock.store.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.definitions.QualifiedName;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** Counts the steps of SQLite's virtual machine, which unlike time are the same on every run. */
class HistoryCostTest {
    private static final int LINES = 20_000;
    private static final QualifiedName PIPE = QualifiedName.of("P");
    private static final Instant RECENT = Instant.ofEpochMilli(LINES - 9);

    private final AtomicLong steps = new AtomicLong();

    @Test
    void aReportReadsOnlyTheLinesThatItGives(@TempDir Path folder) {
        try (Catalog catalog = new Catalog(Dialect.SQLITE, counting(folder))) {
            catalog.write(handle -> handle.execute("""
                    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
                    INSERT INTO loads (id, table_name, pipe, location, status, finished_at, size, checksum, etag,
                        rows_parsed, rows_loaded, rows_rejected, error_line, error_character, notes, arrived_at)
                    SELECT i, 'T', 'P', i, 'LOAD_FAILED', i, 0, 0, '', 0, 0, 0, 0, 0, '', 0 FROM n""", LINES)
                    + handle.execute("INSERT INTO set_aside VALUES ('5000', 'P', 'T', 'FAILED', '')"));
            HistoryReader history = new HistoryReader(catalog);
            HistoryFilter ofPipe = HistoryFilter.ALL.of(null, PIPE);
            HistoryFilter middle = ofPipe.finished(Instant.ofEpochMilli(9001), Instant.ofEpochMilli(9010));

            assertCheap(
                    10,
                    () -> history.since(PIPE, HistoryReader.Mark.START, RECENT, 100)
                            .lines());
            assertCheap(
                    0,
                    () -> history.since(PIPE, HistoryReader.Mark.START, Instant.now(), 100)
                            .lines());
            assertCheap(
                    3,
                    () -> history.since(PIPE, new HistoryReader.Mark(LINES - 2, List.of()), Instant.EPOCH, 100)
                            .lines());
            assertCheap(10, () -> history.inOrderOfTime(middle, 100));
            assertCheap(5, () -> history.inOrderOfTime(ofPipe, 5));
            assertCheap(10, () -> history.stream(middle).toList());
            assertCheap(
                    10,
                    () -> history.stream(middle.of(QualifiedName.of("T"), null)).toList());
            assertCheap(
                    1,
                    () -> history.stream(ofPipe.matching(Set.of(LoadStatus.LOAD_FAILED), true, LocationSearch.ANY))
                            .toList());
        }
    }

    private void assertCheap(int lines, Supplier<List<HistoryLine>> report) {
        steps.set(0);
        assertThat(report.get()).hasSize(lines);
        assertThat(steps.get()).isBetween(1L, LINES / 10L);
    }

    private DataSource counting(Path folder) {
        SQLiteDataSource database = new SQLiteDataSource() {
            @Override
            public SQLiteConnection getConnection(String user, String password) throws SQLException {
                SQLiteConnection connection = super.getConnection(user, password);
                ProgressHandler.setHandler(connection, 1, new ProgressHandler() {
                    @Override
                    protected int progress() {
                        steps.incrementAndGet();
                        return 0;
                    }
                });
                return connection;
            }
        };
        database.setUrl("jdbc:sqlite:" + folder.resolve("catalog.db"));
        return database;
    }
}
