package dev.penstock.store.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.CopyJobs;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.HistoryReader;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LocationSearch;
import dev.penstock.store.history.PipeTotals;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.tables.TableStore;
import dev.penstock.testservers.PostgresServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;

class MigrationTest {
    @Test
    void aCatalogOfVersion3KeepsItsHistoryAndItsQueue(@TempDir Path folder) {
        catalogOfVersion(3, folder).useHandle(handle -> handle.createScript("""
                INSERT INTO loads (id, table_name, location, status, size, checksum, etag, rows_parsed, rows_loaded,
                    rows_rejected, error_line, error_character, notes, arrived_at, finished_at, replaces)
                VALUES (1, 'T', 'a', 'LOADED', 0, 0, '', 0, 0, 0, 0, 0, '', 0, 0, NULL),
                       (2, 'T', 'a', 'LOADED', 0, 0, '', 0, 0, 0, 0, 0, '', 0, 0, 1);
                INSERT INTO queue (pipe, location, size, arrived_at) VALUES ('P', 'b', 1, 0);""").execute());

        try (TableStore store = TableStore.open(folder)) {
            assertThat(store.loads(null, null, Map.of(QualifiedName.of("P"), QualifiedName.of("T")), 10))
                    .map(line -> line.load().location() + " " + line.load().status())
                    .containsExactly("b QUEUED", "a LOADED", "a REPLACED");
        }
    }

    @Test
    void segmentsFromBeforeCompactionKeepTheirOrder(@TempDir Path folder) {
        Jdbi catalog = catalogOfVersion(4, folder);
        catalog.useHandle(handle -> {
            handle.execute("""
                    INSERT INTO segments VALUES
                        (1, 7, 50, 'retired', 9, 1, 0, x'', 1), (2, 7, 50, 'second', 3, 1, 0, x'', NULL),
                        (3, 7, 50, 'third', 4, 1, 0, x'', NULL), (4, 7, 40, 'first', 5, 1, 0, x'', NULL),
                        (5, 7, 50, 'fourth', 1, 1, 0, x'', NULL)""");
            handle.execute("INSERT INTO row_runs VALUES (4, 0, 2, 40), (4, 2, 3, 41)");
        });

        TableStore.open(folder).close();

        List<String> live = catalog.withHandle(
                handle -> handle.select("""
                        SELECT path || ' at ' || arrival_row || ', ids from ' || min_row_id FROM table_segments
                        WHERE retired_revision IS NULL ORDER BY arrival, arrival_row""").mapTo(String.class).list());
        assertThat(live)
                .containsExactly(
                        "first at 0, ids from 0",
                        "second at 0, ids from 5",
                        "third at 3, ids from 8",
                        "fourth at 7, ids from 12");
    }

    @ParameterizedTest
    @EnumSource
    void aCatalogOfVersion6GainsTheTotalsOfItsPipes(Dialect dialect, @TempDir Path folder) {
        DataSource database = dialect == Dialect.SQLITE ? sqlite(folder) : postgresql();
        catalogOfVersion(6, dialect, database)
                .useHandle(handle -> handle.createScript("""
                INSERT INTO loads (id, table_name, pipe, location, status, rows_loaded, finished_at, size, checksum,
                    etag, rows_parsed, rows_rejected, error_line, error_character, notes, arrived_at)
                SELECT *, 0, 0, '', 0, 0, 0, 0, '', 0 FROM (VALUES
                    (1, 'T', 'P', 'a', 'LOADED', 100, 10), (2, 'T', 'P', 'a', 'LOADED', 20, 20),
                    (3, 'T', 'P', 'b', 'LOAD_FAILED', 0, 30), (4, 'T', 'P', 'b', 'PARTIALLY_LOADED', 3, 40),
                    (5, 'T', 'P', 'c', 'LOAD_FAILED', 0, 50), (6, 'T', NULL, 'd', 'LOADED', 4000, 60)) AS lines;
                INSERT INTO replaced_loads VALUES (1, 2);
                INSERT INTO set_aside VALUES ('c', 'P', 'T', 'FAILED', '');
                INSERT INTO copy_jobs (query_id, table_name, lease_id) VALUES ('job', 'T', 0);""").execute());

        try (Catalog catalog = new Catalog(dialect, database)) {
            HistoryReader history = new HistoryReader(catalog);
            HistoryFilter ofPipe = HistoryFilter.ALL.of(null, QualifiedName.of("P"));
            assertThat(catalog.hasCurrentSchema()).isTrue();
            assertThat(history.pipeTotals()).isEqualTo(Map.of("P", new PipeTotals(2, 23, Instant.ofEpochMilli(40))));
            assertThat(history.stream(ofPipe).filter(HistoryLine::current))
                    .map(line -> line.load().id())
                    .containsExactly(5L, 4L, 2L);
            assertThat(history.stream(ofPipe.matching(Set.of(LoadStatus.LOAD_FAILED), true, LocationSearch.ANY)))
                    .map(line -> line.load().id())
                    .containsExactly(5L);
            assertThat(history.stream(ofPipe.finished(Instant.ofEpochMilli(20), Instant.ofEpochMilli(35))))
                    .map(line -> line.load().id())
                    .containsExactly(3L, 2L);
            assertThat(new CopyJobs(catalog, new Leases(catalog)).last(QualifiedName.of("T"), List.of("job")))
                    .isPresent();
        }
    }

    @Test
    void aSharedCatalogIsNotMigratedWhileAnOlderNodeRuns() {
        DataSource database = postgresql();
        Jdbi old = catalogOfVersion(6, Dialect.POSTGRESQL, database);
        old.useHandle(handle -> handle.execute("INSERT INTO nodes VALUES ('old', '', 0, ?)", Long.MAX_VALUE));
        assertThatThrownBy(() -> new Catalog(Dialect.POSTGRESQL, database)).hasMessageContaining("Stop them all");
        int version = old.withHandle(handle -> Migrations.versionOf(handle, Dialect.POSTGRESQL));
        assertThat(version).isEqualTo(6);

        old.useHandle(handle -> handle.execute("UPDATE nodes SET expires_at = 0"));
        try (Catalog catalog = new Catalog(Dialect.POSTGRESQL, database)) {
            assertThat(catalog.hasCurrentSchema()).isTrue();
        }
    }

    private static Jdbi catalogOfVersion(int version, Path folder) {
        return catalogOfVersion(version, Dialect.SQLITE, sqlite(folder));
    }

    static Jdbi catalogOfVersion(int version, Dialect dialect, DataSource database) {
        Flyway.configure()
                .dataSource(database)
                .locations("classpath:dev/penstock/store/migrations")
                .placeholders(dialect.migrationPlaceholders())
                .target(String.valueOf(version))
                .load()
                .migrate();
        return Jdbi.create(database);
    }

    static DataSource sqlite(Path folder) {
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + DataFolder.catalogFile(folder));
        return database;
    }

    static DataSource postgresql() {
        PostgresServer server = PostgresServer.shared();
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(server.createDatabase());
        database.setUser(server.user());
        database.setPassword(server.password());
        return database;
    }
}
