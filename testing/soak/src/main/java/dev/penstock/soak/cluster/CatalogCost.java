package dev.penstock.soak.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.Metrics;
import dev.penstock.testservers.Cloud;
import dev.penstock.testservers.OwnPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Measures what PostgreSQL spends on a node that is idle, on a file that comes alone, and on one of a backlog. */
public final class CatalogCost {
    private static final Duration IDLE_FOR = Duration.ofSeconds(20);
    private static final int FILES_ALONE = 1000;
    private static final int BACKLOG = 20_000;
    private static final String CONFIG = """
            warehouse: {url: "file://lake/"}
            setup: |
              CREATE TABLE readings (id INT);
            """;

    private record Spent(double processorMillis, long logBytes, long storedBytes) {}

    private interface Work {
        void run() throws Exception;
    }

    public void run(Rig rig) throws Exception {
        try (var postgres = new OwnPostgres(Files.createTempDirectory(rig.folder(), "postgres"));
                var cloud = new Cloud();
                var node = new Node(rig, postgres.server().newCatalog("30s") + cloud.listeners() + CONFIG, "")) {
            node.sql(cloud.stage());
            node.sql("CREATE PIPE readings AUTO_INGEST = TRUE SWEEP_EVERY = 'off' AS COPY INTO readings FROM @landing");
            Report report = rig.report();
            List<Cloud.Event> events = IntStream.range(0, FILES_ALONE + BACKLOG)
                    .parallel()
                    .mapToObj(id -> cloud.put(
                            "readings/2026/03/01/device-%08d-part-00000.csv".formatted(id),
                            (id + "\n").getBytes(UTF_8)))
                    .toList();
            measure(report, postgres, "A file of a backlog", BACKLOG, () -> {
                node.sql("ALTER PIPE readings PAUSE");
                cloud.sendToQueue(events.subList(FILES_ALONE, events.size()));
                Waits.until("the events", () -> node.daemon().metrics().sum("penstock_events_total") >= BACKLOG);
                node.sql("ALTER PIPE readings RESUME");
                Waits.until("the backlog", () -> node.daemon().metrics().sum("penstock_files_total") >= BACKLOG);
            });
            measure(report, postgres, "A file that comes alone", FILES_ALONE, () -> {
                for (Cloud.Event event : events.subList(0, FILES_ALONE)) {
                    cloud.sendToQueue(List.of(event));
                    Thread.sleep(50);
                }
                Waits.until("the files", () -> node.daemon().metrics().sum("penstock_files_total") >= events.size());
            });
            Metrics metrics = node.daemon().metrics();
            report.say("Batches in all: %,d", metrics.sum("penstock_batch_files_count"));
            report.require(
                    node.sql("SELECT COUNT(*) FROM readings").get(0).number(0) == events.size(),
                    "The table does not have a row for each file.");
            measure(
                    report,
                    postgres,
                    "A second of an idle node",
                    IDLE_FOR.toSeconds(),
                    () -> Thread.sleep(IDLE_FOR.toMillis()));
        }
    }

    private static void measure(Report report, OwnPostgres postgres, String unit, long count, Work work)
            throws Exception {
        Spent before = spent(postgres);
        work.run();
        Spent after = spent(postgres);
        report.say(
                "%s: %.2f ms of processor, %,d bytes of log, %,d bytes stored",
                unit,
                (after.processorMillis() - before.processorMillis()) / count,
                (after.logBytes() - before.logBytes()) / count,
                (after.storedBytes() - before.storedBytes()) / count);
    }

    private static Spent spent(OwnPostgres postgres) throws IOException, SQLException {
        return new Spent(
                (double) postgres.processorTime().toMillis(),
                postgres.number("SELECT pg_current_wal_lsn() - '0/0'"),
                postgres.number("SELECT sum(pg_database_size(oid)) FROM pg_database"));
    }
}
