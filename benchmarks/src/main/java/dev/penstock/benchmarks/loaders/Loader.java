package dev.penstock.benchmarks.loaders;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import java.time.Duration;
import java.util.List;

/** A program under test. */
public interface Loader {
    /** Loads the files into a new table, and gives the time until they were committed and synced. */
    Duration load(DataSet data) throws Exception;

    /** The values of {@link Field#fingerprint} on the last table loaded. */
    List<String> fingerprint(DataSet data) throws Exception;

    /** What the last table takes on disk. */
    long storedBytes() throws Exception;
}
