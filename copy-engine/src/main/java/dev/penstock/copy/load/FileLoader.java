package dev.penstock.copy.load;

import dev.penstock.copy.workers.Workers;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Loads files into durable segments, and returns those with each file's outcome, ready to commit. COPY and pipes both
 * use it. Thread-safe.
 */
public final class FileLoader {
    private final TableStore store;
    private final Workers workers;
    private final BuilderPool builders;

    public FileLoader(TableStore store, Workers workers) {
        this.store = store;
        this.workers = workers;
        this.builders = new BuilderPool(2 * workers.cores(), store.sequences()::take);
    }

    /**
     * Loads the files. A COPY stops at the first that it cannot read, and under ABORT_STATEMENT at the first that fails;
     * the result then has no segments and no loaded file. Whatever happens, nothing is still writing when this returns.
     *
     * @throws CancellationException if this thread's {@link Cancellation} is cancelled
     * @throws TableEvolved if the table had to gain columns first
     * @throws IOException if segments cannot be written; trouble in reading a file is that file's outcome
     */
    public LoadResult load(LoadRequest request) throws IOException {
        return load(request, unwatched -> {});
    }

    /** Loads the files, after handing the watcher a supplier through which any thread can ask for the progress. */
    public LoadResult load(LoadRequest request, Consumer<Supplier<LoadProgress>> watcher) throws IOException {
        List<FileJob> jobs = jobsOf(request);
        LoadContext context = new LoadContext(request, workers, store, builders);
        watcher.accept(() -> context.progress(jobs));
        List<WrittenSegment> segments = new LoadRun(context).load(jobs);
        Cancellation.check();
        Stream<FileOutcome> outcomes = jobs.stream().map(FileJob::outcome).filter(Objects::nonNull);
        if (context.isAborted()) {
            return new LoadResult(
                    List.of(),
                    outcomes.filter(file -> !(file instanceof FileOutcome.Loaded))
                            .toList());
        }
        if (request.plan().options().validation() == null && context.newColumns.addTo(store.editor())) {
            Cancellation.current().resume();
            throw new TableEvolved();
        }
        return new LoadResult(segments, outcomes.toList());
    }

    /** Those of the request's files that a load would have to look at, as far as their ETags tell. */
    public List<LoadRequest.File> unsettled(LoadRequest request) {
        return jobsOf(request).stream()
                .filter(job -> !job.isSettledByListing())
                .map(job -> job.file)
                .toList();
    }

    /** Reads the catalog's records of the files before any is opened. The commit checks that they are unchanged. */
    private List<FileJob> jobsOf(LoadRequest request) {
        List<String> urls = request.files().stream()
                .map(file -> store.recordedLocation(file.location()))
                .toList();
        FileRecords known = store.recordsOf(request.plan().table(), request.pipe(), request.source(), urls);
        List<FileJob> jobs = new ArrayList<>();
        for (int i = 0; i < urls.size(); i++) {
            jobs.add(new FileJob(request, i, urls.get(i), known));
        }
        return jobs;
    }
}
