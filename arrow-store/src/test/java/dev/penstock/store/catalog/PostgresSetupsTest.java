package dev.penstock.store.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.testservers.OwnPostgres;
import dev.penstock.testservers.PgBouncer;
import dev.penstock.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A catalog on PostgreSQL as it is run in production: with a standby, or behind a pooler. */
class PostgresSetupsTest {
    @TempDir
    private Path folder;

    @Test
    void writesFollowThePrimaryThroughFailovers() throws IOException, SQLException {
        try (OwnPostgres first = new OwnPostgres(folder.resolve("first"));
                OwnPostgres second = first.startStandby(folder.resolve("second"));
                Catalog catalog = open(
                        "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/postgres".formatted(first.port(), second.port()),
                        first.server())) {
            awaitCount(second, count(catalog));

            // The old primary comes back as a standby, and is still the first in the URL.
            first.failOverTo(second);
            long counted = await().atMost(Duration.ofMinutes(1))
                    .ignoreException(StoreException.class)
                    .until(() -> count(catalog), any -> true);
            awaitCount(first, counted);

            // This primary is only made read-only, so the pool's connections to it live on.
            second.execute("ALTER SYSTEM SET default_transaction_read_only = on");
            second.execute("SELECT pg_reload_conf()");
            first.promote();
            assertThat(count(catalog)).isEqualTo(counted + 1);
            awaitCount(first, counted + 1);
            long read = catalog.read(handle ->
                    handle.select("SELECT vacuums FROM store").mapTo(long.class).one());
            assertThat(read).isEqualTo(counted + 1);
        }
    }

    @Test
    void behindPgBouncerEveryTransactionHasItsSettings() throws IOException {
        PostgresServer postgres = PostgresServer.shared();
        String url = postgres.createDatabase();
        try (Catalog direct = open(url, postgres)) {
            String alter = "ALTER DATABASE " + url.substring(url.lastIndexOf('/') + 1);
            direct.alone(handle -> handle.execute(alter + " SET default_transaction_isolation = 'serializable'")
                    + handle.execute(alter + " SET synchronous_commit = off"));
        }
        try (PgBouncer pooler = new PgBouncer(url, postgres.user(), folder);
                Catalog catalog = open(pooler.url(), postgres)) {
            // More often than the driver takes to give a statement a name.
            for (int round = 0; round < 10; round++) {
                assertThat(catalog.read(PostgresSetupsTest::settings)).startsWith("repeatable read");
                assertThat(catalog.write(PostgresSetupsTest::settings))
                        .containsExactly("read committed", "on", "penstock writer");
            }
        }
    }

    @Test
    void aNewCatalogIsMadeThroughPgBouncer() throws IOException {
        PostgresServer postgres = PostgresServer.shared();
        try (PgBouncer pooler = new PgBouncer(postgres.createDatabase(), postgres.user(), folder);
                Catalog catalog = open(pooler.url(), postgres)) {
            assertThat(catalog.hasCurrentSchema()).isTrue();
        }
    }

    private static List<String> settings(Handle handle) {
        return handle.select(
                        "SELECT current_setting(unnest(ARRAY['transaction_isolation', 'synchronous_commit', 'application_name']))")
                .mapTo(String.class)
                .list();
    }

    private static long count(Catalog catalog) {
        return catalog.write(handle -> handle.select("UPDATE store SET vacuums = vacuums + 1 RETURNING vacuums")
                .mapTo(long.class)
                .one());
    }

    private static void awaitCount(OwnPostgres server, long count) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> server.number("SELECT vacuums FROM store") == count);
    }

    private static Catalog open(String url, PostgresServer login) {
        return Catalog.postgresql(new CatalogAddress(url, login.user(), login.password(), Catalog.DEFAULT_LEASE_TERM));
    }
}
