package dev.penstock.copy.load;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.rows.ResumePoint;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.DialectFallback;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.segments.EncodedBatch;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Loads one file into segments of its own. One thread reads, decompresses and cuts it; the parsing threads turn its
 * slices into encoded batches; and the first thread writes those in order. Memory does not grow with the file.
 *
 * <p>A failure to read is the file's outcome. A failure to write is thrown unchecked, and fails the whole load.
 */
final class LargeFile {
    /** The memory for encoded batches that wait to be written, the segment's dictionaries, and I/O buffers. */
    private static final long RESERVED_BYTES = 16 << 20;

    private final LoadContext load;
    private final FileJob job;
    private final MemoryAccount account;
    private final MeteredSource source;
    private Format format;
    private boolean formatIsSettled;

    LargeFile(LoadContext load, FileJob job, MemoryAccount account) {
        this.load = load;
        this.job = job;
        this.account = account;
        this.source = MeteredSource.readingAhead(load.request.source(), account, load.workers);
        this.format = load.plan.format().reader();
    }

    List<WrittenSegment> load() {
        List<WrittenSegment> segments = List.of();
        try (Reservation memory = account.reserve(MemoryBudget.Use.FILE, RESERVED_BYTES)) {
            boolean admitted =
                    !load.postponeIfStageStalled(job) && (job.pinned != null || load.admission.admits(job, source));
            while (admitted && job.outcome() == null) {
                segments = new Pass().read();
            }
        } catch (IOException e) {
            load.endUnread(job, e, account);
        }
        postponeIfOverwritten();
        load.stopIfAborted(job);
        return segments;
    }

    /**
     * Postpones a failed file if it was overwritten while it was read. A stream may notice that only at its end, which
     * a failing read need not reach.
     */
    private void postponeIfOverwritten() {
        ObjectInfo read = job.pinned;
        if (read == null
                || !(job.outcome() instanceof FileOutcome.NotLoaded failed)
                || failed.load().status() != LoadStatus.LOAD_FAILED) {
            return;
        }
        try {
            if (source.stat(read.key())
                    .filter(now -> now.etag().equals(read.etag()))
                    .isEmpty()) {
                job.end(new ObjectStoreException.Changed(job.file.location()));
            }
        } catch (IOException e) {
            load.endUnread(job, e, account);
        }
    }

    private ChecksummedFile open() throws IOException {
        return ChecksummedFile.of(job.open(source), source);
    }

    /** One reading of the file, in one format. */
    private final class Pass {
        private final SegmentWriter writer = load.newSegmentWriter();
        private final Deque<SliceParse> parsing = new ArrayDeque<>();
        private @Nullable FileCounts counts;
        private boolean mustReadAgain;

        /** Leaves the job without an outcome if the file must be read again. */
        List<WrittenSegment> read() throws IOException {
            // Parsed slices hold memory until this thread writes them, so it does that before it waits for more.
            SliceBuffer.Source buffers = load.workers.slices().forLoad(account, this::writeAllParsing);
            ResumePoint resumePoint = load.growth.resumePoint(
                    job, format, bytes -> ChecksummedFile.ofStart(job.pin(source), bytes, source), buffers);
            try (Closeable discarding = this::closeWriter;
                    ChecksummedFile stored = open();
                    SliceReader slices = format.open(stored, load.plan.shape(), buffers);
                    Closeable stopping = this::dropParsing) {
                FileCounts file = new FileCounts(load.plan, slices, stored.version(), resumePoint);
                counts = file;
                parseAll(slices, file);
                dropParsing();
                // An interruption must not pass for a fault of the file.
                Cancellation.check();
                if (mustReadAgain || !load.growth.accepts(job, file)) {
                    return List.of();
                }
                if (file.needsNewColumns()) {
                    load.newColumns.learnFrom(LargeFile.this::open, format, buffers);
                }
                boolean loads = file.status().addsRows();
                Checksum checksum = loads ? stored.checksum() : Checksum.NONE;
                Cancellation.check();
                List<WrittenSegment> segments = loads ? Uncheck.get(writer::finish) : List.of();
                job.end(file, load.keep(file.rejectedRows()), checksum);
                return segments;
            }
        }

        private void parseAll(SliceReader slices, FileCounts file) throws IOException {
            boolean more = true;

            while ((more || !parsing.isEmpty()) && goesOn()) {
                Cancellation.check();
                int maxParsing = file.needsSlicesInOrder() ? 1 : load.workers.cores() + 1;
                if (more
                        && parsing.size() < maxParsing
                        && (parsing.isEmpty() || !parsing.getFirst().isStepDone())) {
                    Slice slice = slices.next();
                    more = slice != null;
                    if (slice != null) {
                        parsing.add(new SliceParse(load, account, slice, file));
                    }
                } else {
                    writeOldestStep();
                }
            }
        }

        private boolean goesOn() {
            return !mustReadAgain && requireNonNull(counts).isWorthReadingOn();
        }

        private void writeAllParsing() throws IOException {
            while (!parsing.isEmpty() && goesOn()) {
                writeOldestStep();
            }
            dropParsing();
        }

        private void writeOldestStep() throws IOException {
            FileCounts file = requireNonNull(counts);
            SliceParse oldest = parsing.getFirst();
            boolean finished = oldest.awaitStep();
            if (finished) {
                if (!oldest.counts().allFit() && !formatIsSettled) {
                    settleFormat();
                }
                if (mustReadAgain) {
                    return;
                }
                file.add(oldest.counts());
                job.rowsRead = file.counts().parsed();
            }
            for (EncodedBatch batch : file.hasFailed() ? List.<EncodedBatch>of() : oldest.batches()) {
                Uncheck.run(() -> writer.append(batch, job.loadId));
            }
            if (finished) {
                parsing.removeFirst().close();
            } else {
                oldest.startNextStep();
            }
        }

        /**
         * Tries the other dialects that the format allows. If those trials must wait for memory, this pass releases
         * what it holds and is done again.
         */
        private void settleFormat() throws IOException {
            formatIsSettled = true;
            SliceBuffer.Source buffers = load.workers.slices().forLoad(account, () -> {
                mustReadAgain = true;
                dropParsing();
            });
            Optional<Format> other =
                    DialectFallback.onlyOtherFit(format, load.plan.shape(), LargeFile.this::open, buffers);
            format = other.orElse(format);
            mustReadAgain |= other.isPresent();
        }

        /** Returns once no thread uses the file's slices or its sample. */
        private void dropParsing() {
            parsing.forEach(SliceParse::close);
            parsing.clear();
        }

        private void closeWriter() throws IOException {
            try (Cancellation.Scope cleanUp = Cancellation.shield()) {
                writer.close();
            }
        }
    }
}
