package dev.penstock.benchmarks.loaders;

import java.time.Duration;
import java.util.List;

/** A program under test. */
public interface Loader {
    String name();

    boolean canDo(Job job);

    /** Loads the files into a new table, and gives the time until they were committed and synced. */
    Duration load(Job job) throws Exception;

    /** The values of {@link Job#fingerprint} on the last table loaded. */
    List<String> fingerprint(Job job) throws Exception;

    /** What the last table takes on disk. */
    long storedBytes() throws Exception;
}
