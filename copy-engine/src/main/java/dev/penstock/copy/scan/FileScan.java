package dev.penstock.copy.scan;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.rows.AutoIncrementSource;
import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.rows.SliceCounts;
import dev.penstock.store.columns.ColumnBatch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts one file into batches on demand, so that the caller may stop early. It stores nothing. */
public final class FileScan implements AutoCloseable {
    private final ChecksummedFile stored;
    private final SliceReader slices;
    private final FileCounts counts;
    private final RowBuilder builder;
    private @Nullable Slice slice;
    private @Nullable Records records;
    private boolean allFit = true;

    /** Takes over the file, and closes it. One buffer is held between pulls, however long the caller takes. */
    public FileScan(CopyPlan plan, Format reader, ChecksummedFile stored, SliceBuffer.Source buffers)
            throws IOException {
        this.stored = stored;
        try {
            this.slices = reader.open(stored, plan.shape(), buffers);
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
        this.counts = new FileCounts(plan, slices, stored.version(), null);
        this.builder = new RowBuilder(plan, AutoIncrementSource.TRIAL);
    }

    /** The next good rows, or null at the end. Bad ones show in the {@link #counts}, up to a batch ahead. */
    public @Nullable ColumnBatch next() throws IOException {
        while (builder.batch().rows() == 0 && counts.isWorthReadingOn()) {
            if (records == null) {
                slice = slices.next();
                if (slice == null) {
                    break;
                }
                records = slice.records();
            }
            // One slice of Parquet may decode to gigabytes, so no more than a batch is made at a time.
            SliceCounts parsed = new SliceCounts();
            if (!builder.addUntilFull(records, counts, parsed)) {
                closeSlice();
            }
            allFit &= parsed.allFit();
            counts.add(parsed);
        }
        return builder.batch().rows() == 0 ? null : builder.detach();
    }

    public FileCounts counts() {
        return counts;
    }

    /** False once a record has suggested that the file is written in another way. */
    public boolean allFit() {
        return allFit;
    }

    /** The columns that the file declares, once {@link #next} has been called. */
    public List<SourceColumn> columns() {
        return slices.columns();
    }

    @Override
    public void close() throws IOException {
        try (stored;
                slices) {
            closeSlice();
        }
    }

    private void closeSlice() {
        if (slice != null) {
            slice.close();
        }
        slice = null;
        records = null;
    }
}
