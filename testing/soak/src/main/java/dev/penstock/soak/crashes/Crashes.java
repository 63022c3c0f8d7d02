package dev.penstock.soak.crashes;

import dev.penstock.soak.ledger.Ledger;
import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Repeater;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.traffic.Traffic;
import dev.penstock.soak.writers.GrowingFiles;
import dev.penstock.soak.writers.Purges;
import dev.penstock.soak.writers.SlowWriters;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;

/**
 * Loads files while the daemon is killed, its connections are cut, its downloads stall, and events are repeated and dropped.
 * Beside that, files are written slowly into a folder, COPY with PURGE races their writers, and files grow while
 * DELETE removes their earlier rows.
 *
 * @param olderFiles whether some files have only their event. A kill can hide that in SQS for 15 seconds
 */
public record Crashes(int kills, int files, boolean olderFiles) {
    private static final int FILES_PER_KILL = 480;

    private static final int PAUSE_MILLIS = 100;

    public Crashes {
        if (kills < 3) {
            throw new IllegalArgumentException("A run needs at least 3 kills.");
        }
    }

    public Crashes(int kills) {
        this(kills, Math.multiplyExact(kills, FILES_PER_KILL), true);
    }

    public void run(Rig rig, long seed, String javaOptions) throws IOException, InterruptedException {
        Report report = rig.report();
        report.say("Seed: %d", seed);
        var random = new SplittableRandom(seed);
        try (var traffic = new Traffic(report, random.split())) {
            traffic.uploader().writeOlderFiles(olderFiles ? files : 0);
            try (var node = new Node(rig, "local-roots: [slow, purged]\n" + traffic.config("3s"), javaOptions)) {
                var staller = new Staller(traffic.cloud().s3Proxy(), node, report);
                var killer = new Killer(node, traffic.reader(), staller, random.split());
                var cutter = new Cutter(traffic.cloud().proxies(), random.split());
                var slow = new SlowWriters(node);
                var purges = new Purges(node, traffic.cloud(), random.nextLong());
                var growing = new GrowingFiles(node, traffic.cloud(), report, random.split());
                SplittableRandom forHolder = random.split();
                SplittableRandom forAppender = random.split();
                try (var uploads = new Repeater("uploader", report, () -> upload(traffic));
                        var queries = new Repeater("reader", report, whileListening(node, () -> query(traffic, node)));
                        var cuts = new Repeater("cutter", report, whileListening(node, () -> cut(cutter, staller)));
                        var stalls = new Repeater("staller", report, staller::stall);
                        var holder = new Repeater("slow writer", report, () -> slow.writeOne(true, forHolder));
                        var appender = new Repeater("slow appender", report, () -> slow.writeOne(false, forAppender));
                        var rewriter = new Repeater("rewriter", report, purges::rewriteInFolder);
                        var purgedHolder = new Repeater("slow writer under PURGE", report, purges::writeSlowly);
                        var growths = new Repeater(
                                "growing files",
                                report,
                                whileListening(node, () -> growing.step(node::sqlUnlessDisturbed)));
                        var copies = new Repeater("COPY with PURGE", report, whileListening(node, purges::copy))) {
                    killUntilDone(rig, killer, traffic.ledger());
                }
                killer.report(report);
                cutter.report(report);
                staller.report();
                traffic.settle(node.daemon());
                slow.settle(report);
                purges.settle(report);
                growing.settle(node);
                node.checkStore();
            }
        }
    }

    private void killUntilDone(Rig rig, Killer killer, Ledger ledger) throws IOException, InterruptedException {
        while ((killer.kills() < kills || ledger.end() < files)
                && rig.report().faults().isEmpty()) {
            int filesLeft = Math.max(0, files - ledger.end());
            killer.killAndRestart(filesLeft / Math.max(1, kills - killer.kills()));
            rig.log().accept("--- " + killer.kills() + " kills, " + ledger.end() + " files");
        }
    }

    /** Keeps a little ahead of what queries have seen, so that there is always work and it never piles up. */
    private void upload(Traffic traffic) throws InterruptedException, ExecutionException {
        if (traffic.ledger().awaitedCount() < 2 * files / kills) {
            traffic.uploader().sendRound();
        } else {
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private static void cut(Cutter cutter, Staller staller) throws InterruptedException {
        if (staller.wantsNoCuts()) {
            Thread.sleep(PAUSE_MILLIS);
        } else {
            cutter.cut();
        }
    }

    private static void query(Traffic traffic, Node node) throws InterruptedException {
        try {
            traffic.reader().look(node.daemon());
        } catch (IOException killed) {
            // Only an answer is judged. That of the next daemon must follow on from the last.
        }
        Thread.sleep(PAUSE_MILLIS);
    }

    private static Repeater.Step whileListening(Node node, Repeater.Step step) {
        return () -> {
            if (node.daemon().isListening()) {
                step.run();
            } else {
                Thread.sleep(PAUSE_MILLIS);
            }
        };
    }
}
