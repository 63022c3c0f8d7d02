package dev.penstock.copy.workers;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** The threads and memory that all loads of a process share. */
public final class Workers implements AutoCloseable {
    public static final int SLICE_BYTES = 4 << 20;

    private final int cores;
    private final MemoryBudget budget;
    private final SlicePool slices;
    private final ReadAheadPool readAhead;
    private final FairPool parsing;

    /**
     * Unbounded, so that stalled reads cannot use it up. Each load limits its own parts, and the memory budget limits
     * their downloads.
     */
    private final ExecutorService streams = Executors.newCachedThreadPool(threads("stream"));

    private final FetchThreads fetchThreads = new FetchThreads(streams);

    public Workers(int cores, long memoryBytes, int sliceBytes) {
        this.cores = cores;
        this.budget = new MemoryBudget(memoryBytes);
        this.slices = new SlicePool(sliceBytes, 4 * cores + 4);
        this.readAhead = new ReadAheadPool(Math.max(sliceBytes, 1));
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

    /** The memory with which the account reads a file of this store ahead. A local store gains nothing by that. */
    public ReadAheadMemory readAhead(MemoryAccount account, ObjectStore store) {
        return store.isRemote() ? readAhead.lendTo(account) : ReadAheadMemory.NONE;
    }

    /** The executor for parsing, which never blocks. Clients that are equal share one turn. */
    public Executor parsing(Object client) {
        return parsing.forClient(client);
    }

    /**
     * The parsing executor for one batch of small files, whose tasks go before the client's later ones. Batches then
     * finish in order, and each commits while the next is parsed.
     */
    public Executor parsingOfBatch(Object client) {
        return parsing.keepingPlace(client);
    }

    public FetchThreads fetchThreads() {
        return fetchThreads;
    }

    /** The executor for work that blocks: reading files, and writing their segments. */
    public Executor streams() {
        return streams;
    }

    @Override
    public void close() {
        parsing.close();

        streams.shutdown();
    }
}
