package dev.penstock.soak.cluster;

import dev.penstock.soak.ledger.Sighting;
import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Repeater;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.SharedWarehouse;
import dev.penstock.soak.rig.Waits;
import dev.penstock.soak.traffic.Traffic;
import dev.penstock.soak.writers.GrowingFiles;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Metrics;
import dev.penstock.testservers.OwnPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Loads files on three nodes while they are killed and frozen, and their PostgreSQL restarts. Other files grow while DELETE,
 * on any node, removes their earlier rows.
 *
 * @param rounds how often each kind of fault comes
 */
public record Cluster(int files, int rounds) {
    public static final int FILES_PER_ROUND_OF_FAULTS = 1600;

    private static final int NODES = 3;
    private static final int PAUSE_MILLIS = 100;
    private static final int UNAVAILABLE = 503;

    public void run(Rig rig, long seed, String javaOptions) throws Exception {
        Report report = rig.report();
        report.say("Seed: %d", seed);
        var random = new SplittableRandom(seed);
        var takeovers = new AtomicLong();
        var evictions = new AtomicLong();
        Rig watched = new Rig(
                rig.launcher(),
                rig.folder(),
                rig.log().andThen(line -> {
                    takeovers.addAndGet(line.contains("Cleared up after writers") ? 1 : 0);
                    evictions.addAndGet(line.contains("stood still inside a transaction") ? 1 : 0);
                }),
                report);
        var warehouse = new SharedWarehouse();
        List<Node> nodes = new ArrayList<>();
        try (var postgres = new OwnPostgres(Files.createTempDirectory(rig.folder(), "postgres"));
                var traffic = new Traffic(report, random.split())) {
            String config = postgres.server().newCatalog(Disturber.LEASE.toSeconds() + "s")
                    + warehouse.config()
                    + traffic.config("3s");
            while (nodes.size() < NODES) {
                nodes.add(new Node(watched, config, javaOptions));
            }
            var disturber = new Disturber(nodes, postgres, takeovers::get, random.split());
            var turn = random.split();
            var growing = new GrowingFiles(nodes.get(0), traffic.cloud(), report, random.split());
            var growingTurn = random.split();
            try (var uploads = new Repeater("uploader", report, () -> upload(traffic));
                    var growths = new Repeater(
                            "growing files",
                            report,
                            () -> growing.step(statement -> {
                                Node node = nodes.get(growingTurn.nextInt(NODES));
                                return disturber.isFrozen(node) ? Optional.empty() : node.sqlUnlessDisturbed(statement);
                            }));
                    var queries = new Repeater(
                            "reader", report, () -> query(traffic, nodes.get(turn.nextInt(NODES)), disturber))) {
                for (int round = 1; round <= rounds && report.faults().isEmpty(); round++) {
                    disturber.round();
                    int due = files / rounds * round;
                    Waits.until(
                            "the round's files",
                            () -> traffic.ledger().end() >= due
                                    || !report.faults().isEmpty());
                }
                Waits.until(
                        "the last files",
                        () -> traffic.ledger().end() >= files
                                || !report.faults().isEmpty());
            }
            disturber.report(report);
            report.say("Transactions of a frozen node that the others ended: %d", evictions.get());
            compare(report, traffic, nodes);
            growing.settle(nodes.get(0));
            // A node that wakes may write under a lease that is gone, and die before it deletes that. The hourly search
            // is for those.
            report.say("Orphans that were still to be found: %d", nodes.get(0).vacuum());
            nodes.get(0).checkStore(warehouse::segmentFiles);
            report.say(
                    "Deadlocks in PostgreSQL since its last start: %d",
                    postgres.number("SELECT sum(deadlocks) FROM pg_stat_database"));
        } finally {
            for (Node node : nodes) {
                node.close();
            }
        }
    }

    private static void compare(Report report, Traffic traffic, List<Node> nodes)
            throws IOException, InterruptedException {
        traffic.settle(nodes.get(0).daemon());
        Set<Set<Sighting>> answers = new HashSet<>();
        List<Long> loaded = new ArrayList<>();
        long leaders = 0;
        for (Node node : nodes) {
            answers.add(traffic.everything(node.daemon()));
            Metrics metrics = node.daemon().metrics();
            loaded.add(metrics.sum("penstock_files_total"));
            leaders += metrics.sum("penstock_caretaker");
        }
        report.say(
                "Different answers from the %d nodes: %d. Files since each one's last start: %s",
                NODES, answers.size(), loaded);
        report.require(answers.size() == 1, "The nodes give different answers.");
        report.require(leaders == 1, "The cluster has " + leaders + " leaders.");
    }

    /** Files keep coming while a fault lasts, but never pile up. */
    private static void upload(Traffic traffic) throws InterruptedException, ExecutionException {
        if (traffic.ledger().awaitedCount() < FILES_PER_ROUND_OF_FAULTS / 2) {
            traffic.uploader().sendRound();
        }
        Thread.sleep(3 * PAUSE_MILLIS);
    }

    private static void query(Traffic traffic, Node node, Disturber disturber) throws InterruptedException {
        try {
            if (node.daemon().isListening() && !disturber.isFrozen(node)) {
                traffic.reader().look(node.daemon());
            }
        } catch (IOException killed) {
            // Only an answer is judged. The next, from whichever node, must follow on from the last.
        } catch (DaemonProcess.Refusal refusal) {
            if (refusal.status() != UNAVAILABLE
                    || !String.valueOf(refusal.getMessage()).contains("The catalog cannot be")) {
                throw refusal;
            }
        }
        Thread.sleep(PAUSE_MILLIS);
    }
}
