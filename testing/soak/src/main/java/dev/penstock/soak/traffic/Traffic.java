package dev.penstock.soak.traffic;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.files.Feed;
import dev.penstock.soak.ledger.HistoryLine;
import dev.penstock.soak.ledger.IdRange;
import dev.penstock.soak.ledger.Ledger;
import dev.penstock.soak.ledger.Sighting;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testservers.Cloud;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files that flow through a bucket into one table, with all that it takes to check that each arrives once. */
public final class Traffic implements AutoCloseable {
    private static final Duration TIME_TO_CATCH_UP = Duration.ofMinutes(5);

    private final Report report;
    private final Cloud cloud = new Cloud();
    private final Ledger ledger;
    private final Uploader uploader;
    private final TableReader reader;

    public Traffic(Report report, SplittableRandom random) {
        this.report = report;
        ledger = new Ledger(report);
        uploader = new Uploader(cloud, ledger, random.split());
        reader = new TableReader(ledger, random.split());
    }

    public Cloud cloud() {
        return cloud;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Uploader uploader() {
        return uploader;
    }

    public TableReader reader() {
        return reader;
    }

    /** The table, its pipes and their listeners. */
    public String config(String sweepEvery) {
        return cloud.listeners() + "setup: |\n  " + DataFile.TABLE + "\n  " + cloud.stage() + "\npipes:\n"
                + Stream.of(Feed.values()).map(feed -> feed.config(sweepEvery)).collect(Collectors.joining());
    }

    /** Once uploads and other readers have stopped: lets the daemon catch up, then checks the table and the history. */
    public void settle(DaemonProcess daemon) throws IOException, InterruptedException {
        boolean caughtUp = Waits.within(TIME_TO_CATCH_UP, () -> {
            reader.look(daemon);
            return ledger.awaitedCount() == 0 && daemon.metrics().sum("penstock_pending_files") == 0;
        });
        report.require(caughtUp, "The daemon did not catch up in " + TIME_TO_CATCH_UP.toMinutes() + " minutes.");
        List<HistoryLine> history = new ArrayList<>();
        for (Feed feed : Feed.values()) {
            daemon.sql("SHOW LOADS IN PIPE " + feed.pipe() + " LIMIT 100000").stream()
                    // A late event may be in the queue. MISSING is for an expired file, or an overwritten version.
                    .filter(row -> !Set.of("QUEUED", "LOADING", "MISSING").contains(row.text(1)))
                    .map(HistoryLine::of)
                    .forEach(history::add);
        }
        Ledger.Balance balance = ledger.settle(TableReader.ask(daemon, new IdRange(0, Integer.MAX_VALUE)), history);
        report.say(
                "Files: %,d, of which %,d bad; %,d overwrites", balance.files(), balance.bad(), balance.overwrites());
        uploader.report(report);
        report.say("Queries: %,d answered, in which %,d files were checked", reader.answers(), reader.filesChecked());
        report.say(
                "Rows: %,d in the table, %,d lost, %,d doubled; %,d lines of history",
                balance.rows(), balance.lost(), balance.doubled(), history.size());
    }

    /** The whole table, as one daemon sees it. */
    public Set<Sighting> everything(DaemonProcess daemon) throws IOException, InterruptedException {
        return Set.copyOf(TableReader.ask(daemon, new IdRange(0, Integer.MAX_VALUE)));
    }

    @Override
    public void close() {
        cloud.close();
    }
}
