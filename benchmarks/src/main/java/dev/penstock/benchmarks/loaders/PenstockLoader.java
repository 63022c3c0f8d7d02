package dev.penstock.benchmarks.loaders;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Launcher;
import dev.penstock.testdaemon.ProcessUsage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The real daemon with its default settings, started by its launcher and driven over HTTP. */
public final class PenstockLoader implements Loader, AutoCloseable {
    private static final Pattern COMMITTED = Pattern.compile("; ([\\d,]+) rows? from");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private final DaemonProcess daemon;
    private int run;

    public PenstockLoader(Path launcher, Path folder) throws IOException, InterruptedException {
        Path config = Files.writeString(folder.resolve("penstock.yml"), "server: {port: 0}\nlocal-roots: [.]\n");
        daemon = new Launcher(launcher, config, "").serve(log::add);
        daemon.awaitListening();
    }

    /** The time runs from before the pipe exists, so it includes listing and queueing as well. */
    @Override
    public Duration load(DataSet data) throws IOException, InterruptedException {
        // As the peer does, so that both write into pages that the system has used before.
        if (run > 0) {
            daemon.sql("DROP PIPE trips");
            daemon.sql("DROP TABLE " + table());
            daemon.sql("VACUUM");
        }
        run++;
        daemon.sql("CREATE TABLE " + table() + " (" + Field.definitions(data.fields()) + ")");
        daemon.sql("CREATE STAGE landing_" + run + " URL = 'file://"
                + data.folder().getFileName() + "/'");
        log.clear();
        long start = System.nanoTime();
        daemon.sql("CREATE PIPE trips AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO " + table() + " FROM @landing_"
                + run + " FILE_FORMAT = (SKIP_HEADER = 1)");
        // The daemon logs a line after each commit. Waiting on those costs it nothing, as polling would.
        long rows = 0;
        while (rows < data.rows()) {
            Matcher loaded = COMMITTED.matcher(nextLogLine());
            rows += loaded.find() ? Long.parseLong(loaded.group(1).replace(",", "")) : 0;
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    @Override
    public List<String> fingerprint(DataSet data) throws IOException, InterruptedException {
        return daemon.sql("SELECT " + Field.fingerprint(data.fields()) + " FROM " + table())
                .get(0)
                .texts();
    }

    @Override
    public long storedBytes() throws IOException, InterruptedException {
        return daemon.sql("SHOW SEGMENTS IN TABLE " + table()).stream()
                .mapToLong(segment -> segment.number(2))
                .sum();
    }

    /** The most memory that the daemon has had resident, where Linux tells. */
    public Optional<Long> peakResidentBytes() throws IOException {
        return ProcessUsage.isKnown() ? Optional.of(daemon.usage().peakResidentBytes()) : Optional.empty();
    }

    @Override
    public void close() {
        daemon.close();
    }

    private String table() {
        return "trips_" + run;
    }

    private String nextLogLine() throws IOException, InterruptedException {
        String line = log.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (line == null
                || line.contains(" WARN ")
                || line.toUpperCase(Locale.ROOT).contains("ERROR")) {
            throw new IOException("The daemon " + (line == null ? "has gone silent." : "says: " + line));
        }
        return line;
    }
}
