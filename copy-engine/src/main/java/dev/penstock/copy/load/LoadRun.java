package dev.penstock.copy.load;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Shares the files of one load out among the workers, a bounded number at a time, and writes the shared segment. */
final class LoadRun {
    private static final int MOST_FILES_PER_GROUP = 128;

    private record Group(List<FileJob> jobs, CompletableFuture<List<SmallFiles.SharedBatch>> parsed) {}

    private final LoadContext load;
    private final int sliceBytes;
    private final int mostAtOnce;
    private final Semaphore largeFileSlots;
    private final Deque<Group> groups = new ArrayDeque<>();
    private final List<CompletableFuture<List<WrittenSegment>>> largeFiles = new ArrayList<>();

    LoadRun(LoadContext load) {
        this.load = load;
        this.sliceBytes = load.workers.slices().sliceBytes();
        this.mostAtOnce = load.workers.cores() + 1;
        this.largeFileSlots = new Semaphore(mostAtOnce);
    }

    List<WrittenSegment> load(List<FileJob> jobs) throws IOException {
        try (SegmentWriter shared = load.newSegmentWriter()) {
            startAll(jobs, shared);
            while (!groups.isEmpty()) {
                finishOldestGroup(shared);
            }
            List<WrittenSegment> segments = new ArrayList<>(shared.finish());
            for (CompletableFuture<List<WrittenSegment>> file : largeFiles) {
                segments.addAll(LoadContext.await(file));
            }
            return inOrderOfFiles(segments);
        } finally {
            load.stop();
            Stream.concat(groups.stream().map(Group::parsed), largeFiles.stream())
                    .forEach(part -> part.exceptionally(ignored -> null).join());
        }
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
            if (groupBytes >= sliceBytes / 2 || group.size() == MOST_FILES_PER_GROUP) {
                startGroup(group, shared);
                group = new ArrayList<>();
                groupBytes = 0;
            }
        }
        startGroup(group, shared);
    }

    private void startGroup(List<FileJob> jobs, SegmentWriter shared) throws IOException {
        if (groups.size() > mostAtOnce) {
            finishOldestGroup(shared);
        }
        if (!jobs.isEmpty() && !load.isStopped()) {
            groups.add(new Group(jobs, new SmallFiles(load, jobs).start()));
        }
    }

    private void finishOldestGroup(SegmentWriter shared) throws IOException {
        Group group = groups.removeFirst();
        for (SmallFiles.SharedBatch batch : LoadContext.await(group.parsed())) {
            shared.append(batch.batch(), batch.runs());
        }
        group.jobs().stream().filter(job -> job.outcome() == null).forEach(this::startLarge);
    }

    private void startLarge(FileJob job) {
        if (load.isStopped()) {
            return;
        }
        largeFileSlots.acquireUninterruptibly();
        MemoryBudget.Reservation memory =
                load.workers.budget().reserveForFile(LargeFile.RESERVED_BYTES, load::isStopped);
        largeFiles.add(CompletableFuture.supplyAsync(new LargeFile(load, job)::load, load.workers.streams())
                .whenComplete((segments, failure) -> {
                    memory.close();
                    largeFileSlots.release();
                    if (failure != null) {
                        load.stop();
                    }
                }));
    }

    /** Segments are numbered as they happen to start; a table's rows should follow the files instead. */
    private static List<WrittenSegment> inOrderOfFiles(List<WrittenSegment> segments) {
        return segments.stream()
                .map(written -> new WrittenSegment(
                        written.segment(), written.runs().get(0).loadId(), written.runs()))
                .toList();
    }
}
