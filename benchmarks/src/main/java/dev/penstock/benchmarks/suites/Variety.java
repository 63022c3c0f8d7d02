package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Assorted;
import dev.penstock.benchmarks.data.Assorted.Style;
import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.loaders.Conversions;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/** Bulk loads of other kinds of data than those of {@link Loads}. */
public final class Variety {
    public static final Suite SUITE = new Suite(
            "variety",
            Race.HEADING,
            List.of(
                    Race.of("invoices", "CSV of 9 mixed columns", data -> new Job(data.invoices())),
                    plain("quoted", "The same, all fields quoted", () -> Assorted.invoices(Style.QUOTED_CSV)),
                    Race.of(
                            "zstd",
                            "The same, with zstd",
                            data -> new Job(data.assorted("zstd", Assorted.invoices(Style.CSV), Packing.ZSTD))),
                    Race.of(
                            "large-gzip",
                            "1 GB of the same in one gzip",
                            data -> new Job(data.invoices(1, 1_000_000_000, Packing.GZIP))),
                    Race.of("varied-parquet", "The same as Parquet", data -> new Job(data.parquet(data.invoices()))),
                    Race.of("avro", "The same as Avro", data -> {
                        DataSet csv = data.invoices();
                        return new Job(data.landing()
                                .converted(
                                        "avro", csv, DataSet.Format.AVRO, folder -> Conversions.toAvro(csv, folder)));
                    }),
                    new Measurement("xml", Variety::xml),
                    plain(
                            "shuffled",
                            "JSON with shuffled and unknown keys",
                            () -> Assorted.invoices(Style.SHUFFLED_JSON)),
                    plain("prose", "Long text that is not ASCII", Assorted::prose),
                    plain("unique", "Unique strings", Assorted::uniqueStrings),
                    plain("wide", "500 columns", Assorted::wide),
                    plain("decimals", "Decimals", Assorted::decimals),
                    plain("drawn", "CSV of a shape that the seed picks", Assorted::drawn),
                    Race.of(
                            "drawn-parquet",
                            "The same as Parquet",
                            data -> new Job(data.parquet(data.assorted("drawn", Assorted.drawn(), Packing.PLAIN)))),
                    Race.of(
                            "day-first",
                            "A stated `TIMESTAMP_FORMAT`",
                            data -> new Job(
                                    data.assorted("day-first", Assorted.dayFirst(), Packing.PLAIN),
                                    Job.Mapping.DIRECT,
                                    Assorted.DAY_FIRST))));

    private Variety() {}

    private static Measurement plain(String name, String description, Supplier<Assorted> rows) {
        return Race.of(name, description, data -> new Job(data.assorted(name, rows.get(), Packing.PLAIN)));
    }

    /** No peer reads XML, so its rows are checked against the CSV that they were made from. */
    private static void xml(Rig rig) throws Exception {
        DataSet csv = rig.data().invoices(DataSets.PARTS, 4_000_000, Packing.PLAIN);
        Job job = new Job(
                rig.data()
                        .landing()
                        .converted("xml", csv, DataSet.Format.XML, folder -> Conversions.toXml(csv, folder)),
                Job.Mapping.WHOLE);
        Times times = Race.alone(() -> rig.penstock().load(job));
        rig.requireRowsOf(new Job(csv), rig.penstock().fingerprint(job));
        Rig.print(
                "XML into a `VARIANT`, in MB of XML | %s | none | |",
                times.rate(PathUtils.sizeOfDirectory(job.data().folder()) / 1e6));
    }
}
