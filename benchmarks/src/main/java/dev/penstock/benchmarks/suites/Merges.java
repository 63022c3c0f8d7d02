package dev.penstock.benchmarks.suites;

import static org.awaitility.Awaitility.await;

import dev.penstock.benchmarks.data.Folders;
import dev.penstock.benchmarks.data.Orders;
import dev.penstock.benchmarks.loaders.Daemon;
import dev.penstock.benchmarks.loaders.DuckDb;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import dev.penstock.testservers.Cloud;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** MERGE, streams and tasks, on a table of orders. */
public final class Merges {
    private static final long MILLION = 1_000_000;
    private static final int SMALL_CHANGE = 1000;
    private static final int LARGE_CHANGE = 100_000;
    private static final int WARM_UPS = 3;
    private static final int LANDED_FILES = 200;
    private static final int MERGES_IN_TEN_MINUTES = 600;

    public static final Suite SUITE = new Suite(
            "merges",
            "| Work | Penstock | Against | Ratio |",
            List.of(
                    new Measurement("landed-to-merged", Merges::landedToMerged),
                    new Measurement("merge", Merges::largeMerges),
                    new Measurement("stream", Merges::streamReads),
                    new Measurement("followed-loads", Merges::followedLoads),
                    new Measurement("merge-every-second", Merges::mergeEverySecond)));

    private Merges() {}

    /** From a file's event on SQS until the stream is empty again, which is asked every 20 ms. */
    private static void landedToMerged(Rig rig) throws Exception {
        try (Cloud cloud = new Cloud();
                Daemon daemon = rig.otherDaemon(cloud.listeners())) {
            create(rig, daemon, "orders", Orders.select(MILLION, "i", 0));
            daemon.sql(cloud.stage());
            daemon.sql("CREATE TABLE raw " + Orders.COLUMNS);
            daemon.sql("CREATE STREAM fresh ON TABLE raw APPEND_ONLY = TRUE");
            daemon.sql(
                    "CREATE PIPE raw AUTO_INGEST = TRUE AS COPY INTO raw FROM @landing FILE_FORMAT = (SKIP_HEADER = 1)");
            String latest =
                    "(SELECT * FROM fresh QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY revision DESC) = 1)";
            daemon.sql("CREATE TASK apply WHEN SYSTEM$STREAM_HAS_DATA('fresh') AS " + Orders.merge("orders", latest));
            daemon.sql("ALTER TASK apply RESUME");
            AtomicInteger revision = new AtomicInteger();
            Callable<Duration> land = () -> {
                Path file = write(rig, "csv", smallChange(revision.incrementAndGet()));
                Cloud.Event event = cloud.put(revision + ".csv", Files.readAllBytes(file));
                return Times.of(() -> {
                    cloud.sendToQueue(List.of(event));
                    daemon.awaitCommits("raw", 1);
                    awaitConsumed(daemon, "fresh");
                });
            };
            Times.repeat(WARM_UPS, land);
            Times lags = Times.repeat(LANDED_FILES, land);
            Rig.requireSame(
                    "The counts",
                    daemon.sql("SELECT COUNT(*) FROM orders WHERE revision = " + revision)
                            .get(0)
                            .number(0),
                    (long) SMALL_CHANGE);
            Rig.print(
                    "A file of 1,000 changes, until it is merged into a million rows | median %d ms, p99 %d ms | |",
                    lags.percentile(50).toMillis(), lags.percentile(99).toMillis());
        }
    }

    private static void largeMerges(Rig rig) throws Exception {
        compareMerges(rig, "recent", revision -> Orders.recentIds(10 * MILLION, LARGE_CHANGE, revision));
        compareMerges(rig, "scattered", revision -> Orders.scatteredIds(10 * MILLION, LARGE_CHANGE, revision));
    }

    /** Each side merges the same new source in each run. DuckDB syncs its log, and its checkpoint is not timed. */
    private static void compareMerges(Rig rig, String keys, IntFunction<String> ids) throws Exception {
        Daemon daemon = rig.daemon();
        try (DuckDb peer = new DuckDb(rig.work().resolve(keys + ".duckdb").toString())) {
            int runs = WARM_UPS + Times.RUNS;
            for (int revision = 0; revision <= runs; revision++) {
                String query = revision == 0
                        ? Orders.select(10 * MILLION, "i", 0)
                        : Orders.select(LARGE_CHANGE, ids.apply(revision), revision);
                peer.execute("CREATE TABLE " + keys + revision + " AS FROM "
                        + DuckDb.literal(create(rig, daemon, keys + revision, query)));
            }
            peer.execute("CHECKPOINT");
            daemon.awaitRest();
            AtomicInteger ourRun = new AtomicInteger();
            AtomicInteger theirRun = new AtomicInteger();
            Callable<Duration> ours =
                    () -> Times.of(() -> daemon.sql(Orders.merge(keys + 0, keys + ourRun.incrementAndGet())));
            Callable<Duration> theirs =
                    () -> Times.of(() -> peer.execute(Orders.merge(keys + 0, keys + theirRun.incrementAndGet())));
            Times.repeat(WARM_UPS, ours);
            Times.repeat(WARM_UPS, theirs);
            Times.Pair times = Times.inTurns(ours, theirs);
            Rig.requireSame("The tables", daemon.sql(Orders.SUMS + keys + 0), peer.query(Orders.SUMS + keys + 0));
            print("`MERGE` of 100,000 rows into 10 million, " + keys + " keys", times, "DuckDB on its own table");
        }
    }

    private static void streamReads(Rig rig) throws Exception {
        Daemon daemon = rig.daemon();
        create(rig, daemon, "arrived", smallChange(1));
        Callable<Duration> small = streamRead(rig, "small", MILLION);
        Callable<Duration> large = streamRead(rig, "large", 10 * MILLION);
        daemon.awaitRest();
        Times.repeat(20, small);
        Times.repeat(20, large);
        print("Reading a stream's 1,000 new rows, on 10 million", Times.inTurns(large, small), "on one million");
    }

    private static Callable<Duration> streamRead(Rig rig, String table, long rows) throws Exception {
        Daemon daemon = rig.daemon();
        create(rig, daemon, table, Orders.select(rows, "i", 0));
        daemon.sql("CREATE STREAM %1$s_changes ON TABLE %1$s".formatted(table));
        daemon.sql("INSERT INTO " + table + " SELECT * FROM arrived");
        String query = Orders.SUMS + table + "_changes";
        Rig.requireSame("The rows", daemon.sql(query), daemon.sql(Orders.SUMS + "arrived"));
        return () -> Times.of(() -> daemon.sql(query));
    }

    /** The task only counts the rows, so that its own work is small. */
    private static void followedLoads(Rig rig) throws Exception {
        Daemon daemon = rig.daemon();
        daemon.sql("CREATE TABLE counted (n INT)");
        PenstockLoader followed = new PenstockLoader(
                daemon,
                "followed",
                table -> List.of(
                        "CREATE OR REPLACE STREAM loaded ON TABLE " + table,
                        "CREATE OR REPLACE TASK tally WHEN SYSTEM$STREAM_HAS_DATA('loaded') AS INSERT INTO counted SELECT COUNT(*) FROM loaded",
                        "ALTER TASK tally RESUME"));
        for (Job job : List.of(new Job(rig.data().trips()), new Job(rig.data().smallFiles(10_000)))) {
            Callable<Duration> with = () -> {
                daemon.sql("TRUNCATE counted");
                Duration took = followed.load(job);
                awaitConsumed(daemon, "loaded");
                Rig.requireSame(
                        "The counts",
                        daemon.sql("SELECT SUM(n) FROM counted").get(0).number(0),
                        job.data().rows());
                daemon.sql("DROP TASK tally");
                daemon.sql("DROP STREAM loaded");
                return took;
            };
            Times.repeat(Race.WARM_UPS, with);
            print(
                    "Loading %,d CSV files, with a stream and a task"
                            .formatted(job.data().files().size()),
                    Times.inTurns(with, () -> rig.penstock().load(job)),
                    "without");
        }
    }

    /** The table keeps a day of its past, so every row that a MERGE replaces stays on disk. */
    private static void mergeEverySecond(Rig rig) throws Exception {
        try (Daemon daemon = rig.otherDaemon("")) {
            create(rig, daemon, "orders", Orders.select(MILLION, "i", 0));
            Path data = rig.work().resolve("other-daemon/penstock-data");
            long tableBytes = bytesIn(data.resolve("tables"));
            long due = System.nanoTime();
            long peak = 0;
            for (int revision = 1; revision <= MERGES_IN_TEN_MINUTES; revision++) {
                write(rig, "csv", smallChange(revision));
                daemon.sql(
                        Orders.merge(
                                "orders",
                                "(SELECT $1::INT AS id, $2 AS customer, $3 AS status, $4 AS amount, $5 AS note, $6 AS revision FROM @orders/rows.csv (FILE_FORMAT => 'with_header'))"));
                peak = Math.max(peak, bytesIn(data));
                due += TimeUnit.SECONDS.toNanos(1);
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            }
            long needed = tableBytes + tableBytes * SMALL_CHANGE * MERGES_IN_TEN_MINUTES / MILLION;
            Rig.print(
                    "The data folder at its largest, with a `MERGE` of 1,000 rows into a million every second for ten minutes | %.0f MB | %.0f MB for the table and its changes | %.2f",
                    peak / 1e6, needed / 1e6, (double) peak / needed);
        }
    }

    private static String smallChange(int revision) {
        return Orders.select(SMALL_CHANGE, Orders.scatteredIds(MILLION, SMALL_CHANGE, revision), revision);
    }

    /** Loads the rows of one of DuckDB's queries into a new table, and returns the file that has them. */
    private static Path create(Rig rig, Daemon daemon, String table, String query) throws Exception {
        Path file = write(rig, "parquet", query);
        daemon.sql("CREATE OR REPLACE STAGE orders URL = "
                + DuckDb.literal(rig.data().root().resolve("orders").toUri()));
        daemon.sql("CREATE OR REPLACE FILE FORMAT with_header SKIP_HEADER = 1");
        daemon.sql("CREATE TABLE " + table + " " + Orders.COLUMNS);
        daemon.sql("COPY INTO " + table
                + " FROM @orders FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        return file;
    }

    private static Path write(Rig rig, String format, String query) throws Exception {
        Path file = Folders.fresh(rig.data().root().resolve("orders")).resolve("rows." + format);
        try (DuckDb database = new DuckDb("")) {
            database.execute("COPY (" + query + ") TO " + DuckDb.literal(file));
        }
        // A file that was written just now would be given time to settle.
        return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
    }

    private static void awaitConsumed(Daemon daemon, String stream) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .until(() -> daemon.sql("SELECT SYSTEM$STREAM_HAS_DATA('" + stream + "')")
                        .get(0)
                        .text(0)
                        .equals("false"));
    }

    /** Unlike Files.walk, this allows for files that go away meanwhile. */
    private static long bytesIn(Path path) {
        File[] entries = path.toFile().listFiles();
        return entries == null
                ? path.toFile().length()
                : Stream.of(entries).mapToLong(entry -> bytesIn(entry.toPath())).sum();
    }

    private static void print(String what, Times.Pair times, String against) {
        Rig.print(
                "%s | %.0f ms | %.0f ms, %s | %.2f",
                what, times.ours().seconds() * 1e3, times.theirs().seconds() * 1e3, against, 1 / times.ratio());
    }
}
