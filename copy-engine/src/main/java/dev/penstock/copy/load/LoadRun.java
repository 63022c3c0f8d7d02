package dev.penstock.copy.load;

import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.Subtask;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one load: hands its files to the worker threads, a bounded number at a time, and writes the segments that small
 * files share.
 */
final class LoadRun {
    private static final int MAX_FILES_PER_GROUP = 128;

    private record Group(List<FileJob> jobs, Subtask<List<SmallFiles.SharedBatch>> parsed) {}

    private final LoadContext load;
    private final int sliceBytes;
    private final int maxAtOnce;
    private final Semaphore largeFileSlots;
    private final Deque<Group> groups = new ArrayDeque<>();
    private final List<Subtask<List<WrittenSegment>>> largeFiles = new ArrayList<>();

    /** The first failure of a part. It cancels the others, whose own failures then say nothing. */
    private final AtomicReference<@Nullable Throwable> cause = new AtomicReference<>();

    LoadRun(LoadContext load) {
        this.load = load;
        this.sliceBytes = load.workers.slices().sliceBytes();
        this.maxAtOnce = load.workers.cores() + 1;
        this.largeFileSlots = new Semaphore(maxAtOnce);
    }

    /** Gives no segments if a file aborts the load. Every part has ended when this returns. */
    List<WrittenSegment> load(List<FileJob> jobs) throws IOException {
        try (Cancellation.Scope linked = Cancellation.current().onCancel(load.parts::cancel);
                SegmentWriter shared = load.newSegmentWriter()) {
            try (Cancellation.Scope bound = load.parts.bind()) {
                return loadAll(jobs, shared);
            } catch (IOException | RuntimeException failure) {
                if (load.isAborted()) {
                    return List.of();
                }
                throw Subtask.checked(Objects.requireNonNullElse(cause.get(), failure));
            } finally {
                load.parts.cancel();
                groups.forEach(group -> group.parsed().awaitEnd());
                largeFiles.forEach(Subtask::awaitEnd);
            }
        }
    }

    private List<WrittenSegment> loadAll(List<FileJob> jobs, SegmentWriter shared) throws IOException {
        startAll(jobs, shared);
        while (!groups.isEmpty()) {
            finishOldestGroup(shared);
        }
        Cancellation.check();
        List<WrittenSegment> segments = new ArrayList<>(shared.finish());
        for (Subtask<List<WrittenSegment>> file : largeFiles) {
            segments.addAll(file.await());
        }
        Cancellation.check();
        return inOrderOfFiles(segments);
    }

    private void startAll(List<FileJob> jobs, SegmentWriter shared) throws IOException {
        List<FileJob> group = new ArrayList<>();
        long groupBytes = 0;
        for (FileJob job : jobs) {
            if (job.file.size() > sliceBytes / 2) {
                startLarge(job);
                continue;
            }
            group.add(job);
            groupBytes += SmallFiles.allowance(job, sliceBytes);
            if (groupBytes >= sliceBytes / 2 || group.size() == MAX_FILES_PER_GROUP) {
                startGroup(group, shared);
                group = new ArrayList<>();
                groupBytes = 0;
            }
        }
        startGroup(group, shared);
    }

    private void startGroup(List<FileJob> jobs, SegmentWriter shared) throws IOException {
        if (groups.size() > maxAtOnce) {
            finishOldestGroup(shared);
        }
        if (!jobs.isEmpty()) {
            groups.add(new Group(
                    jobs, startPart(jobs, account -> new SmallFiles(load, jobs, account).load(), () -> {})));
        }
    }

    private void finishOldestGroup(SegmentWriter shared) throws IOException {
        Group group = groups.removeFirst();
        List<SmallFiles.SharedBatch> batches = group.parsed().await();
        Cancellation.check();
        for (SmallFiles.SharedBatch batch : batches) {
            shared.append(batch.batch(), batch.runs());
        }
        group.jobs().stream().filter(job -> job.outcome() == null).forEach(this::startLarge);
    }

    private void startLarge(FileJob job) {
        try {
            largeFileSlots.acquire();
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        }
        largeFiles.add(
                startPart(List.of(job), account -> new LargeFile(load, job, account).load(), largeFileSlots::release));
    }

    private <T> Subtask<T> startPart(List<FileJob> jobs, IOFunction<MemoryAccount, T> part, Runnable afterwards) {
        return Subtask.start(load.workers.streams(), () -> {
            try {
                return load.runPart(jobs, part);
            } catch (IOException | RuntimeException | Error failure) {
                cause.compareAndSet(null, failure instanceof UncheckedIOException write ? write.getCause() : failure);
                load.parts.cancel();
                throw failure;
            } finally {
                afterwards.run();
            }
        });
    }

    /**
     * Orders segments by the first file in each. Their ids follow the order in which threads happened to start them.
     */
    private static List<WrittenSegment> inOrderOfFiles(List<WrittenSegment> segments) {
        return segments.stream()
                .map(written -> written.withArrival(written.runs().get(0).loadId()))
                .toList();
    }
}
