package dev.penstock.soak.crashes;

import dev.penstock.soak.rig.Report;
import dev.penstock.testservers.FaultyProxy;
import java.util.List;
import java.util.random.RandomGenerator;

/** Breaks the daemon's connections, to each server in turn. */
final class Cutter {
    private final List<FaultyProxy> proxies;
    private final RandomGenerator random;
    private int outages;
    private int cutReplies;

    Cutter(List<FaultyProxy> proxies, RandomGenerator random) {
        this.proxies = proxies;
        this.random = random;
    }

    /** Drops all connections to one server for a moment, or has one break off in the middle of a reply. */
    void cut() throws InterruptedException {
        FaultyProxy proxy = proxies.get((outages + cutReplies) % proxies.size());
        if (random.nextBoolean()) {
            proxy.refuseConnections();
            Thread.sleep(random.nextInt(300));
            proxy.acceptConnections();
            outages++;
        } else {
            proxy.cutNextResponseAfter(random.nextInt(1, 1 << random.nextInt(8, 16)));
            cutReplies++;
        }
        Thread.sleep(random.nextInt(200, 1500));
    }

    void report(Report report) {
        report.say(
                "Cuts, shared among S3, SQS and Kafka: %,d outages, and %,d replies set to break off",
                outages, cutReplies);
    }
}
