package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.data.Trips;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import java.util.List;

/** Bulk loads of each format, from a folder. */
public final class Loads {
    public static final Suite SUITE = new Suite(
            "loads",
            Race.HEADING,
            List.of(
                    Race.of("csv", "CSV, 8 files", data -> new Job(data.trips())),
                    Race.of("one-file", "CSV, 1 file", data -> new Job(data.trips(1, DataSets.LARGE, Packing.PLAIN))),
                    Race.of(
                            "gzip",
                            "Gzipped CSV, 8 files",
                            data -> new Job(data.trips(DataSets.PARTS, DataSets.LARGE / DataSets.PARTS, Packing.GZIP))),
                    Race.of(
                            "one-gzip",
                            "Gzipped CSV, 1 file",
                            data -> new Job(data.trips(1, DataSets.LARGE, Packing.GZIP))),
                    Race.of("json-names", "JSON Lines, by name", data -> new Job(data.visits())),
                    Race.of(
                            "json-paths",
                            "JSON Lines, by `$1:path`",
                            data -> new Job(data.visits(), Job.Mapping.BY_PATH)),
                    Race.of(
                            "json-whole",
                            "JSON Lines, into a `VARIANT`",
                            data -> new Job(data.visits(), Job.Mapping.WHOLE)),
                    Race.of(
                            "parquet",
                            "Parquet, of the same rows as the CSV",
                            data -> new Job(data.parquet(data.trips()))),
                    Race.of(
                            "replace",
                            "CSV with `REPLACE` and a cast on two columns",
                            data -> new Job(data.trips(Trips.Flaw.UNITS), Job.Mapping.CLEANED)),
                    new Measurement("bad-rows", Loads::badRows),
                    Race.of("small-files", "10,000 CSV files of 100 rows", data -> new Job(data.smallFiles(10_000)))));

    private Loads() {}

    private static void badRows(Rig rig) throws Exception {
        Job bad = new Job(rig.data().trips(Trips.Flaw.BAD_ROWS), Job.Mapping.SKIPPING_BAD_ROWS);
        Job clean = new Job(rig.data().trips());
        Race.run(rig, "CSV with 1% bad rows, under `CONTINUE`", bad);
        Times.Pair times = Times.inTurns(
                () -> rig.penstock().load(bad), () -> rig.penstock().load(clean));
        Rig.print(
                "The same, against the clean files | %s | %s, Penstock | %.2fx |",
                times.ours().rate(bad.data().textBytes() / 1e6),
                times.theirs().rate(clean.data().textBytes() / 1e6),
                times.ratio());
    }
}
