package dev.penstock.soak.crashes;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.Stall;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stalls the daemon's downloads from S3, one at a time, and requires it to give each up. */
final class Staller {
    /** Far longer than the daemon should wait. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final FaultyProxy s3;
    private final Node node;
    private final Report report;
    private final AtomicInteger givenUp = new AtomicInteger();
    private volatile boolean undisturbed;
    private @Nullable Stall next;
    private int silent;
    private int trickled;

    Staller(FaultyProxy s3, Node node, Report report) {
        this.s3 = s3;
        this.node = node;
        this.report = report;
    }

    /** Sees one stall to its end, or returns soon if no download comes. */
    void stall() throws InterruptedException {
        boolean trickle = trickled < silent;
        Stall stall = next == null ? s3.stallNextDownload(trickle) : next;
        next = stall;
        if (!Waits.within(Duration.ofSeconds(1), () -> stall.hasBegun() || stall.hasEnded())) {
            return;
        }
        next = null;
        if (!stall.hasBegun()) {
            return;
        }
        DaemonProcess daemon = node.daemon();
        silent += trickle ? 0 : 1;
        trickled += trickle ? 1 : 0;
        report.require(
                Waits.within(PATIENCE, stall::hasEnded),
                "The daemon did not give up a stalled download in " + PATIENCE.toSeconds() + " seconds.");
        // A kill closes the connection too, a moment before the process is seen to be gone.
        Thread.sleep(500);
        givenUp.addAndGet(stall.wasClosedByClient() && daemon.isAlive() ? 1 : 0);
    }

    /** Most stalls are ended by a kill or a cut. The caller holds those off until the daemon has given one up by itself. */
    void awaitGivingUp() {
        int before = givenUp.get();
        undisturbed = true;
        Waits.within(
                PATIENCE.multipliedBy(2),
                () -> givenUp.get() > before || !report.faults().isEmpty());
        undisturbed = false;
    }

    boolean wantsNoCuts() {
        return undisturbed;
    }

    void report() {
        report.say(
                "Stalled reads: %,d silent and %,d at a byte a second; the daemon gave up %,d, and a kill or a cut ended the rest",
                silent, trickled, givenUp.get());
        report.require(givenUp.get() > 0, "The daemon was never seen to give up a stalled download.");
    }
}
