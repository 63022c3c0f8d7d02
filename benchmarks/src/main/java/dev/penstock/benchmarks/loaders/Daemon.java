package dev.penstock.benchmarks.loaders;

import static org.awaitility.Awaitility.await;

import dev.penstock.benchmarks.data.Folders;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Launcher;
import dev.penstock.testdaemon.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The real daemon, started by its launcher on a new data folder, with default settings but for those given. */
public final class Daemon implements AutoCloseable {
    private static final Pattern COMMITTED = Pattern.compile(" INFO +(\\S+): (.* from .*)");
    private static final Pattern FILES = Pattern.compile("([\\d,]+) files? (PARTIALLY_)?LOADED");
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Map<String, Semaphore> committedFiles = new ConcurrentHashMap<>();
    private final Launcher launcher;
    private final DaemonProcess process;

    public Daemon(Path folder, Path landing, String settings) throws IOException, InterruptedException {
        Path config = Files.writeString(
                Folders.fresh(folder).resolve("penstock.yml"),
                (settings.startsWith("server:") ? "" : "server: {port: 0}\n") + "local-roots: ["
                        + DuckDb.literal(landing) + "]\n" + settings);
        launcher = new Launcher(Path.of("bin/penstock"), config, "");
        process = launcher.serve(this::hear);
        process.awaitListening();
    }

    public Launcher launcher() {
        return launcher;
    }

    public DaemonProcess process() {
        return process;
    }

    public List<Row> sql(String statement) throws IOException, InterruptedException {
        return process.sql(statement);
    }

    /** The daemon logs a line after each commit. Waiting on those costs it nothing, as polling would. */
    public void awaitCommits(String pipe, int files) throws InterruptedException {
        if (!committedBy(pipe).tryAcquire(files, PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException("Pipe " + pipe + " has not loaded its " + files + " files.");
        }
    }

    public void awaitQueued(String pipe, int files) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> process.metrics().sum("penstock_pending_files", pipe.toUpperCase(Locale.ROOT)) == files);
    }

    @Override
    public void close() {
        process.close();
    }

    private Semaphore committedBy(String pipe) {
        return committedFiles.computeIfAbsent(
                pipe.replaceFirst(".*[.]", "").toUpperCase(Locale.ROOT), name -> new Semaphore(0));
    }

    private void hear(String line) {
        Matcher commit = COMMITTED.matcher(line);
        if (commit.find()) {
            FILES.matcher(commit.group(2))
                    .results()
                    .forEach(files -> committedBy(commit.group(1))
                            .release(Integer.parseInt(files.group(1).replace(",", ""))));
        } else if ((line.contains(" WARN ") || line.contains("ERROR")) && !line.contains("PARTIALLY_LOADED")) {
            System.err.println(line);
        }
    }
}
