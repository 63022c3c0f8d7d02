package dev.penstock.copy.workers;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** The threads and memory that all loads of a process share. */
public final class Workers implements AutoCloseable {
    public static final int SLICE_BYTES = 4 << 20;

    private static final int DOWNLOADS = 64;

    private final int cores;
    private final MemoryBudget budget;
    private final SlicePool slices;
    private final FairPool parsing;
    private final FairPool downloads = new FairPool(DOWNLOADS, threads("download"));
    /** Bounded by the budget, from which each of its tasks holds a reservation. */
    private final ExecutorService streams = Executors.newCachedThreadPool(threads("stream"));

    public Workers(int cores, long memoryBytes, int sliceBytes) {
        this.cores = cores;
        this.budget = new MemoryBudget(memoryBytes);
        this.slices = new SlicePool(sliceBytes, budget, 4 * cores + 4);
        this.parsing = new FairPool(cores, threads("parse"));
    }

    /** Daemon threads, numbered after their job. */
    public static ThreadFactory threads(String job) {
        return BasicThreadFactory.builder()
                .namingPattern(job + "-%d")
                .daemon(true)
                .build();
    }

    public int cores() {
        return cores;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public SlicePool slices() {
        return slices;
    }

    /** For work that never blocks. Equal clients share one turn. */
    public Executor parsing(Object client) {
        return parsing.forClient(client);
    }

    /**
     * The same for one batch of small files, which goes before the client's later ones. Batches then end one after another,
     * and each commits while the next is parsed.
     */
    public Executor parsingOfBatch(Object client) {
        return parsing.keepingPlace(client);
    }

    /** For fetching one batch of small files, in the same order. */
    public Executor downloadsOfBatch(Object client) {
        return downloads.keepingPlace(client);
    }

    /** For reading large files and writing their segments. */
    public Executor streams() {
        return streams;
    }

    @Override
    public void close() {
        parsing.close();
        downloads.close();
        streams.shutdown();
    }
}
