package dev.penstock.benchmarks.report;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Workload;
import dev.penstock.benchmarks.loaders.DuckDbLoader;
import dev.penstock.benchmarks.loaders.Loader;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times each workload on Penstock and on DuckDB, turn and turn about, and prints a Markdown table. */
public final class Benchmark {
    private static final int WARM_UPS = 5;
    private static final int RUNS = 5;

    private Benchmark() {}

    /** Takes the launcher, an empty folder to work in, and the names of the workloads. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[1])).toAbsolutePath();
        List<Workload> workloads = arguments.length > 2
                ? Stream.of(arguments).skip(2).map(Benchmark::named).toList()
                : List.of(Workload.values());
        System.out.printf(
                "%d cores, %s, Java %s. Median of %d runs after %d to warm up, with the slowest and fastest.%n%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version().feature(),
                RUNS,
                WARM_UPS);
        System.out.println("| CSV | Penstock, MB/s | DuckDB, MB/s | Ratio | Penstock's table | DuckDB's table |");
        System.out.println("|---|---|---|---|---|---|");
        try (PenstockLoader penstock = new PenstockLoader(Path.of(arguments[0]), folder);
                DuckDbLoader duckDb = new DuckDbLoader(folder)) {
            for (Workload workload : workloads) {
                compare(workload, workload.generate(folder), penstock, duckDb);
            }
            penstock.peakResidentBytes()
                    .ifPresent(bytes ->
                            System.out.printf("%nThe daemon's peak resident memory was %d MiB.%n", bytes >> 20));
        }
    }

    private static void compare(Workload workload, DataSet data, Loader penstock, Loader peer) throws Exception {
        List<Duration> ours = new ArrayList<>();
        List<Duration> theirs = new ArrayList<>();
        for (int run = 0; run < WARM_UPS + RUNS; run++) {
            ours.add(penstock.load(data));
            theirs.add(peer.load(data));
        }
        List<String> found = penstock.fingerprint(data);
        List<String> expected = peer.fingerprint(data);
        if (!found.equals(expected) || Long.parseLong(found.get(0)) != data.rows()) {
            throw new IllegalStateException(
                    "The tables differ, of " + data.rows() + " rows:\n" + found + "\n" + expected);
        }
        Rates ourRates = Rates.of(data, ours);
        Rates theirRates = Rates.of(data, theirs);
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2fx | %.0f MB | %.0f MB |%n",
                workload.description(),
                ourRates,
                theirRates,
                ourRates.median() / theirRates.median(),
                penstock.storedBytes() / 1e6,
                peer.storedBytes() / 1e6);
    }

    private static Workload named(String argument) {
        return Stream.of(Workload.values())
                .filter(workload -> workload.argument().equals(argument))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The workloads are "
                        + Stream.of(Workload.values()).map(Workload::argument).toList()));
    }

    /** In MB of plain CSV per second. */
    private record Rates(double slowest, double median, double fastest) {
        static Rates of(DataSet data, List<Duration> times) {
            double[] rates = times.stream()
                    .skip(WARM_UPS)
                    .mapToDouble(time -> data.csvBytes() * 1e3 / time.toNanos())
                    .sorted()
                    .toArray();
            return new Rates(rates[0], rates[rates.length / 2], rates[rates.length - 1]);
        }

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.0f (%.0f-%.0f)", median, slowest, fastest);
        }
    }
}
