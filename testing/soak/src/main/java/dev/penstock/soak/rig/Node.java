package dev.penstock.soak.rig;

import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Launcher;
import dev.penstock.testdaemon.Row;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/** A config and a data folder, and the daemon that runs on them now. An error in its log is a fault of the run. */
public final class Node implements AutoCloseable {
    private static final Pattern DISTURBED = Pattern.compile("The catalog cannot be|It is not known whether");

    private final Rig rig;
    private final Path folder;
    private final Launcher launcher;
    private volatile DaemonProcess daemon;

    /** Starts a daemon in a new folder, and returns once it listens. */
    public Node(Rig rig, String config, String javaOptions) throws IOException, InterruptedException {
        this.rig = rig;
        folder = Files.createTempDirectory(rig.folder(), "node").toRealPath();
        Path file = Files.writeString(folder.resolve("penstock.yml"), "server: {port: 0}\ndata-dir: data\n" + config);
        launcher = new Launcher(rig.launcher(), file, javaOptions);
        daemon = launcher.serve(this::log);
        daemon.awaitListening();
    }

    public Path folder() {
        return folder;
    }

    public DaemonProcess daemon() {
        return daemon;
    }

    public List<Row> sql(String statement) throws IOException, InterruptedException {
        return daemon.sql(statement);
    }

    /** Gives nothing if the daemon died or lost its catalog, in which case the statement may or may not have taken effect. */
    public Optional<List<Row>> sqlUnlessDisturbed(String statement) throws InterruptedException {
        try {
            return daemon.isListening() ? Optional.of(sql(statement)) : Optional.empty();
        } catch (IOException killed) {
            return Optional.empty();
        } catch (DaemonProcess.Refusal refusal) {
            if (DISTURBED.matcher(String.valueOf(refusal.getMessage())).find()) {
                return Optional.empty();
            }
            throw refusal;
        }
    }

    public void kill() {
        rig.report().require(daemon.isAlive(), "A daemon ended by itself.");
        daemon.kill();
        rig.log().accept("--- kill -9");
    }

    /** Starts the next daemon, and returns at once. */
    public void start() throws IOException {
        daemon = launcher.serve(this::log);
    }

    public void checkStore() throws IOException, InterruptedException {
        // VACUUM is here for retired segments. An orphan that it finds is one that a restart should have removed.
        long orphans = vacuum();
        rig.report().require(orphans == 0, "Segment files that a restart left behind: " + orphans + ".");
        checkStore(this::segmentFiles);
    }

    /** Gives the number of orphans that it removed. */
    public long vacuum() throws IOException, InterruptedException {
        return sql("VACUUM").get(0).number(1);
    }

    /** Once nothing is loading: requires that none of the files is stray, and that {@code penstock verify} is content. */
    public void checkStore(Supplier<Set<String>> files) throws IOException, InterruptedException {
        // A compaction may come between, and its files are not stray.
        boolean tidy = Waits.within(Duration.ofSeconds(30), () -> straySegments(files) == 0);
        long stray = tidy ? 0 : straySegments(files);
        rig.report().say("Segments: %,d live, %,d stray", liveSegments().size(), stray);
        rig.report().require(stray == 0, "Segments that belong to no table: " + stray + ".");
        Launcher.Outcome outcome = launcher.run("verify");
        rig.report().say("penstock verify: %s", outcome.output().replaceAll("\\s+", " "));
        rig.report().require(outcome.status() == 0, "penstock verify ended with status " + outcome.status() + ".");
    }

    /** The files among the segments, whether or not a table has them. */
    public Set<String> segmentFiles() {
        Path tables = folder.resolve("data/tables");
        // Unlike Files.walk, this allows for files that go away meanwhile.
        return Files.notExists(tables)
                ? Set.of()
                : FileUtils.listFiles(tables.toFile(), null, true).stream()
                        .map(File::toString)
                        .collect(Collectors.toSet());
    }

    public long segmentBytes() {
        return segmentFiles().stream()
                .mapToLong(file -> new File(file).length())
                .sum();
    }

    /** With its write-ahead log. */
    public long catalogBytes() {
        return Stream.of("data/catalog.db", "data/catalog.db-wal")
                .mapToLong(file -> folder.resolve(file).toFile().length())
                .sum();
    }

    /** Kills the daemon, and deletes the folder. */
    @Override
    public void close() throws IOException {
        kill();
        PathUtils.deleteDirectory(folder);
    }

    private long straySegments(Supplier<Set<String>> files) throws IOException, InterruptedException {
        sql("VACUUM");
        Set<String> live = liveSegments();
        return files.get().stream().filter(file -> !live.contains(file)).count();
    }

    private Set<String> liveSegments() throws IOException, InterruptedException {
        Set<String> paths = new HashSet<>();
        for (Row table : sql("SHOW TABLES")) {
            sql("SHOW SEGMENTS IN TABLE " + table.text(1)).forEach(segment -> paths.add(segment.text(0)));
        }
        return paths;
    }

    private void log(String line) {
        rig.log().accept(line);
        // Kafka's client calls it an error when it has lost its session, which a cut is meant to bring about.
        if ((line.contains(" ERROR ") && !line.contains("[Consumer ")) || line.contains("OutOfMemoryError")) {
            rig.report().fault("The daemon logged: " + line);
        }
    }
}
