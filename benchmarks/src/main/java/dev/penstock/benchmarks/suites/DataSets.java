package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Assorted;
import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Landing;
import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.data.Rows;
import dev.penstock.benchmarks.data.Trips;
import dev.penstock.benchmarks.data.Visits;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.Peers;
import java.nio.file.Path;
import java.util.Locale;

/** The data that several suites load. */
public final class DataSets {
    static final long LARGE = 500_000_000;
    static final int PARTS = 8;
    static final int SMALL_FILE = 17_000;

    private final Path root;
    private final Landing landing;
    private final Peers peers;

    public DataSets(Path root, Peers peers) {
        this.root = root;
        this.landing = new Landing(root);
        this.peers = peers;
    }

    Path root() {
        return root;
    }

    Landing landing() {
        return landing;
    }

    DataSet trips() throws Exception {
        return large("trips", new Trips(Trips.Flaw.NONE), Packing.PLAIN);
    }

    DataSet trips(Trips.Flaw flaw) throws Exception {
        return large("trips-" + flaw.name().toLowerCase(Locale.ROOT), new Trips(flaw), Packing.PLAIN);
    }

    DataSet trips(int files, long bytesPerFile, Packing packing) throws Exception {
        return landing.text(
                "trips-%d-%d-%s".formatted(files, bytesPerFile, packing),
                new Trips(Trips.Flaw.NONE),
                files,
                bytesPerFile,
                packing);
    }

    DataSet smallFiles(int files) throws Exception {
        return trips(files, SMALL_FILE, Packing.PLAIN);
    }

    DataSet visits() throws Exception {
        return large("visits", new Visits(), Packing.PLAIN);
    }

    /** As pyarrow writes it by default: Snappy, with dictionaries. */
    DataSet parquet(DataSet source) throws Exception {
        return landing.converted(source.folder().getFileName() + "-parquet", source, DataSet.Format.PARQUET, folder -> {
            peers.pyarrow().load(new Job(source));
            peers.pyarrow().export(folder);
        });
    }

    /** 200 MB in 8 files. */
    DataSet assorted(String name, Assorted rows, Packing packing) throws Exception {
        return landing.text(name, rows, PARTS, 200_000_000 / PARTS, packing);
    }

    DataSet invoices(int files, long bytesPerFile, Packing packing) throws Exception {
        return landing.text(
                "invoices-%d-%d-%s".formatted(files, bytesPerFile, packing),
                Assorted.invoices(Assorted.Style.CSV),
                files,
                bytesPerFile,
                packing);
    }

    DataSet invoices() throws Exception {
        return assorted("invoices", Assorted.invoices(Assorted.Style.CSV), Packing.PLAIN);
    }

    private DataSet large(String name, Rows rows, Packing packing) throws Exception {
        return landing.text(name, rows, PARTS, LARGE / PARTS, packing);
    }
}
