package dev.penstock.benchmarks.suites;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.Loader;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.timing.Times;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BinaryOperator;

/** One job, done by Penstock and by the peer that is fastest at it. */
final class Race {
    static final String HEADING = "| Work | Penstock, MB/s | Fastest peer, MB/s | Ratio | Table, of pyarrow's |";
    static final int WARM_UPS = 4;
    private static final int HEATS = 2;

    private Race() {}

    interface JobMaker {
        Job make(DataSets data) throws Exception;
    }

    static Suite.Measurement of(String name, String description, JobMaker maker) {
        return new Suite.Measurement(name, rig -> run(rig, description, maker.make(rig.data())));
    }

    static void run(Rig rig, String description, Job job) throws Exception {
        PenstockLoader ours = rig.penstock();
        ours.dropTable();
        Loader peer = fastestPeer(rig, job);
        Times.repeat(WARM_UPS - HEATS, () -> peer.load(job));
        Times.repeat(WARM_UPS, () -> ours.load(job));
        Times.Pair times = Times.inTurns(() -> ours.load(job), () -> {
            ours.dropTable();
            return peer.load(job);
        });
        Rig.requireSame("The tables", ours.fingerprint(job), peer.fingerprint(job));
        Loader pyarrow = rig.peers().pyarrow();
        double megabytes = job.data().textBytes() / 1e6;
        Rig.print(
                "%s | %s | %s, %s | %.2fx | %s",
                description,
                times.ours().rate(megabytes),
                times.theirs().rate(megabytes),
                peer.name(),
                times.ratio(),
                pyarrow.canDo(job) ? 100 * ours.storedBytes() / pyarrow.storedBytes() + "%" : "");
    }

    /** For what no peer does. */
    static Times alone(Callable<Duration> run) throws Exception {
        Times.repeat(WARM_UPS, run);
        return Times.repeat(Times.RUNS, run);
    }

    /** By the better of its heats. One that takes twice the leader's time gets no second. */
    private static Loader fastestPeer(Rig rig, Job job) throws Exception {
        Map<Loader, Duration> best = new LinkedHashMap<>();
        for (int heat = 0; heat < HEATS; heat++) {
            for (Loader peer : rig.peers().ableToDo(job)) {
                if (heat == 0
                        || requireNonNull(best.get(peer)).dividedBy(2).compareTo(Collections.min(best.values())) < 0) {
                    best.merge(peer, peer.load(job), BinaryOperator.minBy(Comparator.naturalOrder()));
                }
            }
        }
        System.err.println(best.entrySet().stream()
                .map(peer -> peer.getKey().name() + ": " + peer.getValue().toMillis() + " ms")
                .collect(joining("; ", "Heats: ", "")));
        return Collections.min(best.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
