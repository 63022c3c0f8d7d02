package dev.penstock.copy.load;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.rows.ResumePoint;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.rows.SliceCounts;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.DialectFallback;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.copy.workers.Subtask;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.segments.EncodedBatch;
import dev.penstock.store.segments.RowRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Loads a group of small files into shared batches. They are fetched side by side, then parsed one after another on
 * one thread; the rows of a file that fails are taken back out. A file that proves large is left without an outcome.
 */
final class SmallFiles {
    /** How much one group may decompress to, in slices. */
    private static final int MAX_CONTENT_SLICES = 16;

    /** How much the group's batches may take, which for a wide table can be far more than its content. */
    private static final long MAX_BATCH_BYTES = 16 << 20;

    private static final int LOCAL_FILES_PER_THREAD = 16;

    /** A batch, and which load each of its rows came from. */
    record SharedBatch(EncodedBatch batch, List<RowRun> runs) {}

    private static final class NotSmall extends IOException {}

    private static final class BatchIsFull extends RuntimeException {
        BatchIsFull() {
            super(null, null, false, false);
        }
    }

    private static final class TooManyBatches extends RuntimeException {
        TooManyBatches() {
            super(null, null, false, false);
        }
    }

    private final LoadContext load;
    private final MemoryAccount account;
    private final MeteredSource source;
    private final List<FileJob> jobs;
    private final List<SharedBatch> batches = new ArrayList<>();
    private final List<RowRun> runs = new ArrayList<>();
    private final SliceBuffer.Source buffers;
    private long contentLeft;

    SmallFiles(LoadContext load, List<FileJob> jobs, MemoryAccount account) {
        this.account = account;
        this.source = new MeteredSource(load.request.source(), account.rate());
        this.load = load;
        this.jobs = jobs;
        this.contentLeft = (long) MAX_CONTENT_SLICES * load.workers.slices().sliceBytes();
        this.buffers = new SliceBuffer.Source() {
            @Override
            public SliceBuffer take() {
                return load.workers.slices().takeReserved();
            }

            @Override
            public SliceBuffer grow(SliceBuffer buffer, int capacity) throws IOException {
                throw new NotSmall();
            }
        };
    }

    /** The most bytes that a file may have and still load in its group: its announced size, with some slack. */
    static long allowance(FileJob job, int sliceBytes) {
        return job.file.size() < 0 ? sliceBytes / 16 : job.file.size() + (4 << 10);
    }

    List<SharedBatch> load() throws IOException {
        int sliceBytes = load.workers.slices().sliceBytes();
        long stored = jobs.stream().mapToLong(job -> allowance(job, sliceBytes)).sum();
        try (Reservation memory = account.reserve(MemoryBudget.Use.SLICE, stored + 2L * sliceBytes)) {
            // To hand a thread its work takes longer than to read a small file that is on this machine.
            int filesPerThread =
                    jobs.get(0).file.location().scheme() == Location.Scheme.FILE ? LOCAL_FILES_PER_THREAD : 1;
            List<Optional<byte[]>> contents = new ArrayList<>(Collections.nCopies(jobs.size(), Optional.empty()));
            load.workers.fetchThreads().fetchAll(jobs.size(), filesPerThread, index -> {
                FileJob job = jobs.get(index);
                contents.set(index, fetch(job, allowance(job, sliceBytes)));
                // A failed file waits for its turn in the parse, so that an abort names the first in order.
                if (job.outcome() instanceof FileOutcome.Postponed) {
                    load.stopIfAborted(job);
                }
            });
            return Subtask.start(load.parsingSmallFiles, () -> parseAll(contents))
                    .await();
        }
    }

    private Optional<byte[]> fetch(FileJob job, long allowance) {
        Cancellation.check();
        try {
            if (load.postponeIfStageStalled(job) || !load.admission.admits(job, source)) {
                return Optional.empty();
            }
            try (ObjectStream stream = job.open(source)) {
                if (stream.version().size() > allowance) {
                    return Optional.empty();
                }
                byte[] stored = new byte[(int) stream.version().size()];
                stream.readNBytes(stored, 0, stored.length);
                return Optional.of(stored);
            }
        } catch (IOException e) {
            load.endUnread(job, e, account);
            return Optional.empty();
        }
    }

    private List<SharedBatch> parseAll(List<Optional<byte[]>> contents) {
        RowBuilder builder = load.borrowBuilder();
        for (int i = 0; i < jobs.size(); i++) {
            Cancellation.check();
            FileJob job = jobs.get(i);
            contents.get(i).ifPresent(stored -> add(job, stored, builder));
            load.stopIfAborted(job);
        }
        seal(builder);
        load.giveBack(builder);
        return batches;
    }

    private void add(FileJob job, byte[] stored, RowBuilder builder) {
        int firstRow = builder.batch().rows();
        int firstBatch = batches.size();
        Runnable takeBack = () -> {
            builder.batch().truncate(firstRow);
            batches.subList(firstBatch, batches.size()).clear();
        };
        try {
            Format format = load.plan.format().reader();
            if (!parse(job, stored, format, builder, false)) {
                takeBack.run();
                Format settled = DialectFallback.onlyOtherFit(
                                format, load.plan.shape(), () -> job.inMemory(stored), buffers)
                        .orElse(format);
                parse(job, stored, settled, builder, true);
            }
        } catch (BatchIsFull e) {
            // Rows cannot be taken back from a sealed batch that others share, so this file starts the next one.
            takeBack.run();
            seal(builder);
            add(job, stored, builder);
            return;
        } catch (NotSmall | TooManyBatches e) {
            takeBack.run();
            return;
        } catch (IOException e) {
            load.endUnread(job, e, account);
        }
        if (job.outcome() instanceof FileOutcome.Loaded) {
            noteRun(job, firstRow, builder);
        } else {
            takeBack.run();
        }
    }

    /** False if the format is unsettled and a record does not fit it. Otherwise the job has ended, or is left to {@link LargeFile}. */
    private boolean parse(FileJob job, byte[] stored, Format format, RowBuilder builder, boolean settled)
            throws IOException {
        ResumePoint resumePoint = load.growth.resumePoint(
                job, format, bytes -> job.inMemory(Arrays.copyOf(stored, (int) bytes)), buffers);
        ChecksummedFile summed = job.inMemory(stored);
        try (SliceReader slices = format.open(summed, load.plan.shape(), buffers)) {
            FileCounts counts = new FileCounts(load.plan, slices, summed.version(), resumePoint);
            while (counts.isWorthReadingOn()) {
                try (Slice slice = slices.next()) {
                    if (slice == null) {
                        break;
                    }
                    contentLeft -= slice.byteCount();
                    if (contentLeft < 0) {
                        throw new NotSmall();
                    }
                    SliceCounts parsed = builder.add(slice, counts, () -> sealOwnRows(job, builder));
                    if (!parsed.allFit() && !settled) {
                        return false;
                    }
                    counts.add(parsed);
                }
            }
            if (!load.growth.accepts(job, counts)) {
                return true;
            }
            if (counts.needsNewColumns()) {
                load.newColumns.learnFrom(() -> job.inMemory(stored), format, buffers);
            }
            // An interruption must not pass for a fault of the file.
            Cancellation.check();
            job.end(counts, load.keep(counts.rejectedRows()), summed.checksum());
            return true;
        }
    }

    private void sealOwnRows(FileJob job, RowBuilder builder) {
        if (batches.stream().mapToLong(shared -> shared.batch().heapBytes()).sum() > MAX_BATCH_BYTES) {
            throw new TooManyBatches();
        }
        if (!runs.isEmpty()) {
            throw new BatchIsFull();
        }
        noteRun(job, 0, builder);
        seal(builder);
    }

    private void noteRun(FileJob job, int firstRow, RowBuilder builder) {
        if (builder.batch().rows() > firstRow) {
            runs.add(new RowRun(job.loadId, firstRow, builder.batch().rows() - firstRow));
        }
    }

    private void seal(RowBuilder builder) {
        batches.add(new SharedBatch(builder.drain(), List.copyOf(runs)));
        runs.clear();
    }
}
