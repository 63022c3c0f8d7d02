package dev.penstock.copy.scan;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.Workers;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.history.LoadError;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's {@link FileScan} of one staged file, inside the memory budget. If it is evicted, it reads the same version
 * again and passes over the rows that it has given. Threads may take turns with it.
 */
public final class StagedFileScan implements AutoCloseable {
    private final CopyPlan plan;
    private final ObjectStore store;
    private final String key;
    private final Workers workers;
    private MemoryAccount account;
    private @Nullable ObjectInfo version;
    private @Nullable FileScan scan;
    private long rowsGiven;
    private long rowsToPassOver;

    /** @param query the same object for all the scans of one query */
    public StagedFileScan(CopyPlan plan, ObjectStore store, String key, Workers workers, Object query) {
        this.plan = plan;
        this.store = store;
        this.key = key;
        this.workers = workers;
        this.account = workers.budget().open(query, store);
    }

    /**
     * The next rows, or null at the end.
     *
     * @throws BadFileException at the first record that cannot be read
     */
    public @Nullable ColumnBatch next() throws IOException {
        try {
            return account.run(this::read).orElse(null);
        } catch (MemoryAccount.EvictedException e) {
            close();
            account = account.reopenInSlowLane();
            return next();
        }
    }

    @Override
    public void close() throws IOException {
        account.close();
        try (FileScan closing = scan) {
            scan = null;
        }
    }

    private Optional<ColumnBatch> read() throws IOException {
        FileScan open = scan != null ? scan : open();
        ColumnBatch batch = open.next();
        for (; batch != null && rowsToPassOver >= batch.rows(); batch = open.next()) {
            rowsToPassOver -= batch.rows();
        }
        if (batch != null && rowsToPassOver > 0) {
            BitSet given = new BitSet();
            given.set(0, (int) rowsToPassOver);
            batch.remove(0, given);
            rowsToPassOver = 0;
        }
        // An interruption must not pass for a fault of the file.
        Cancellation.check();
        LoadError error = open.counts().error();
        if (error != null) {
            throw new BadFileException(error);
        }
        rowsGiven += batch == null ? 0 : batch.rows();
        return Optional.ofNullable(batch);
    }

    private FileScan open() throws IOException {
        MeteredSource source = MeteredSource.readingAhead(store, account, workers);
        ObjectStream stream = version == null ? source.open(key) : source.open(version, 0, version.size());
        version = stream.version();
        FileScan opened = new FileScan(
                plan,
                plan.format().reader(),
                ChecksummedFile.of(stream, source),
                workers.slices().forScan(account));
        scan = opened;
        rowsToPassOver = rowsGiven;
        return opened;
    }
}
