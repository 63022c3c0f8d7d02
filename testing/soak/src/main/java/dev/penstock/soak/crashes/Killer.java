package dev.penstock.soak.crashes;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Waits;
import dev.penstock.soak.traffic.TableReader;
import dev.penstock.testdaemon.DaemonProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** Ends a node's daemons with {@code kill -9}. It goes by their progress, so a slow machine gets the same test. */
final class Killer {
    private static final int START_UP_KILL_EVERY = 7;
    private static final int AWAIT_STALL_EVERY = 7;
    private static final Duration LONGEST_LIFE = Duration.ofSeconds(30);

    private final Node node;
    private final TableReader reader;
    private final Staller staller;
    private final RandomGenerator random;
    private long startUpMillis = 2000;
    private int kills;
    private int duringStartUp;
    private int whileLoading;
    private int afterAnAnswer;

    Killer(Node node, TableReader reader, Staller staller, RandomGenerator random) {
        this.staller = staller;
        this.node = node;
        this.reader = reader;
        this.random = random;
    }

    int kills() {
        return kills;
    }

    /** Kills the daemon at a random moment, when it has loaded about so many files, and starts the next. */
    void killAndRestart(int files) throws IOException, InterruptedException {
        DaemonProcess daemon = node.daemon();
        if (kills % START_UP_KILL_EVERY == 1) {
            Thread.sleep(random.nextLong(startUpMillis / 4, startUpMillis));
        } else {
            letLoad(daemon, random.nextInt(2 * files + 1));
        }
        duringStartUp += daemon.isListening() ? 0 : 1;
        node.kill();
        kills++;
        node.start();
    }

    void report(Report report) {
        report.say(
                "Kills: %,d, of which %,d during start-up, %,d with files pending, and %,d after an answered query",
                kills, duringStartUp, whileLoading, afterAnAnswer);
        report.require(2 * whileLoading >= kills, "Most kills did not hit a daemon that was loading.");
        report.require(2 * afterAnAnswer >= kills, "Most daemons answered no query.");
    }

    private void letLoad(DaemonProcess daemon, int files) throws IOException, InterruptedException {
        long answers = reader.answers();
        long started = System.nanoTime();
        daemon.awaitListening();
        if (kills > 0) {
            startUpMillis = Duration.ofNanos(System.nanoTime() - started).toMillis();
        }
        if (kills % AWAIT_STALL_EVERY == 0) {
            staller.awaitGivingUp();
        }
        Waits.within(
                LONGEST_LIFE,
                () -> reader.answers() > answers
                        && daemon.metrics().sum("penstock_files_total", "status=\"LOADED\"") >= files);
        Thread.sleep(random.nextInt(300));
        whileLoading +=
                Waits.within(Duration.ofSeconds(2), () -> daemon.metrics().sum("penstock_pending_files") > 0) ? 1 : 0;
        afterAnAnswer += reader.answers() > answers ? 1 : 0;
    }
}
