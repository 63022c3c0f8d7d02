package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.loaders.Daemon;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import java.time.Duration;
import java.util.List;

/** What a user waits for before any work is done. */
public final class Starts {
    public static final Suite SUITE = new Suite(
            "starts",
            "| At rest | Median |",
            List.of(new Measurement("start", Starts::start), new Measurement("first-load", Starts::firstLoad)));

    private Starts() {}

    /** A new daemon runs its first load while the JIT is still compiling. */
    private static void firstLoad(Rig rig) throws Exception {
        Job job = new Job(rig.data().trips());
        Times warm = Race.alone(() -> rig.penstock().load(job));
        rig.penstock().dropTable();
        Times first = Times.repeat(Times.RUNS, () -> {
            try (Daemon daemon = rig.otherDaemon("")) {
                return new PenstockLoader(daemon, "first").load(job);
            }
        });
        Rig.print("A daemon's first 500 MB of CSV, of the warm rate | %.2f", warm.seconds() / first.seconds());
    }

    private static void start(Rig rig) throws Exception {

        Times starts = Times.repeat(Times.RUNS, () -> {
            long start = System.nanoTime();
            try (Daemon daemon = rig.otherDaemon("")) {
                Duration took = Duration.ofNanos(System.nanoTime() - start);
                daemon.sql("SHOW PIPES");
                return took;
            }
        });
        Rig.print("Start to ready, on a new data folder | %.2f s", starts.seconds());
        try (Daemon daemon = rig.otherDaemon("")) {
            Times queries = Times.repeat(
                    Times.RUNS,
                    () -> Times.of(() -> Rig.requireSame(
                            "The statuses",
                            daemon.launcher().run("sql", "-q", "select 1").status(),
                            0)));
            Rig.print("`penstock sql -q 'select 1'` | %.2f s", queries.seconds());
            Rig.print(
                    "Resident memory after those | %d MB",
                    daemon.process().usage().residentBytes() / 1_000_000);
        }
    }
}
