package dev.penstock.soak.sizes;

import dev.penstock.soak.files.QuickGzip;
import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.Row;
import dev.penstock.testservers.Cloud;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.LongStream;

/** A daemon with default settings, a folder and a bucket, on which the cases run in full or scaled down. */
public final class Bench implements AutoCloseable {
    private static final long MAX_RESIDENT_BYTES = 1L << 30;
    private static final long SCALED_DOWN = 100;
    private static final String CONFIG = """
            local-roots: [.]
            setup: |
              CREATE STAGE folder URL = 'file://landing/';
              %s
            %s""";

    private final Report report;
    private final boolean full;
    private final Cloud cloud = new Cloud();
    private final Node node;

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    interface Action {
        void run() throws IOException, InterruptedException;
    }

    /** How the load of a file ended. */
    record Outcome(String status, String error) {}

    /** Scaled down, sizes are a hundredth, and no time is judged. */
    public Bench(Rig rig, boolean full) throws IOException, InterruptedException {
        this.report = rig.report();
        this.full = full;
        this.node = new Node(rig, CONFIG.formatted(cloud.stage(), cloud.listeners()), "");
    }

    Node node() {
        return node;
    }

    Cloud cloud() {
        return cloud;
    }

    Report report() {
        return report;
    }

    long scaled(long fullSize) {
        return full ? fullSize : fullSize / SCALED_DOWN;
    }

    Path landing(String path) {
        return node.folder().resolve("landing").resolve(path);
    }

    /** The file appears whole, and with a date for which the daemon will not wait until it stands still. */
    void write(String path, Content content) throws IOException {
        Path file = landing(path);
        Files.createDirectories(file.getParent());
        Path unfinished = Path.of(file + ".part");
        try (OutputStream plain = Files.newOutputStream(unfinished);
                var out = new BufferedOutputStream(path.endsWith(".gz") ? new QuickGzip(plain) : plain, 1 << 16)) {
            content.writeTo(out);
        }
        Files.setLastModifiedTime(unfinished, FileTime.from(Instant.now().minusSeconds(60)));
        Files.move(unfinished, file);
    }

    /** Creates a table, and a pipe of the same name that loads the folder of that name. */
    void startPipe(String name, String columns, String options) throws IOException, InterruptedException {
        node.sql("CREATE TABLE " + name + " (" + columns + ")");
        pointPipe(name, name, options);
    }

    void pointPipe(String name, String folder, String options) throws IOException, InterruptedException {
        node.sql(
                "CREATE OR REPLACE PIPE %1$s AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO %1$s FROM @folder/%2$s/ %3$s"
                        .formatted(name, folder, options));
    }

    /** Waits until the pipe has finished with its one file. */
    Outcome awaitOutcome(String pipe) throws IOException, InterruptedException {
        String show = "SHOW LOADS IN PIPE " + pipe + " LIMIT 1";
        Waits.until(
                "the load of " + pipe,
                () -> node.sql(show).stream()
                        .anyMatch(line -> !Set.of("QUEUED", "LOADING").contains(line.text(1))));
        Row line = node.sql(show).get(0);
        return new Outcome(line.text(1), line.text(10));
    }

    void awaitLoaded(String pipe) throws IOException, InterruptedException {
        Outcome outcome = awaitOutcome(pipe);
        report.require(outcome.status().equals("LOADED"), "The file of " + pipe + " did not load: " + outcome);
    }

    /** Waits until this daemon has loaded so many of a pipe's files, which costs it less than a query. */
    void awaitFiles(String pipe, long files) {
        String label = "pipe=\"MAIN.PUBLIC." + pipe.toUpperCase(Locale.ROOT) + "\"";
        Waits.until(
                files + " files of " + pipe, () -> node.daemon().metrics().sum("penstock_files_total", label) >= files);
    }

    long count(String table) throws IOException, InterruptedException {
        return node.sql("SELECT COUNT(*) FROM " + table).get(0).number(0);
    }

    /** Requires that a query gives one row, of these numbers. */
    void expect(String query, long... numbers) throws IOException, InterruptedException {
        List<String> expected = LongStream.of(numbers).mapToObj(Long::toString).toList();
        List<String> found = node.sql(query).get(0).texts();
        report.require(found.equals(expected), query + " gave " + found + ", not " + expected + ".");
    }

    static Duration time(Action action) throws IOException, InterruptedException {
        long started = System.nanoTime();
        action.run();
        return Duration.ofNanos(System.nanoTime() - started);
    }

    void requireQuick(String what, Duration took, Duration limit) {
        report.say("  %s: %.2f s", what, took.toMillis() / 1e3);
        report.require(!full || took.compareTo(limit) <= 0, what + " took over " + limit.toMillis() + " ms.");
    }

    void requireBoundedMemory() throws IOException {
        long peak = node.daemon().usage().peakResidentBytes();
        report.say("  Peak resident memory: %d MiB", peak >> 20);
        report.require(peak < MAX_RESIDENT_BYTES, "The daemon had " + (peak >> 20) + " MiB resident.");
    }

    /** Returns once the next daemon listens. */
    void killAndRestart() throws IOException, InterruptedException {
        requireBoundedMemory();
        node.kill();
        node.start();
        node.daemon().awaitListening();
    }

    @Override
    public void close() throws IOException {
        node.close();
        cloud.close();
    }
}
