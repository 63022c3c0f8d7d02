package dev.penstock.service.pipes;

import dev.penstock.copy.load.FileLoader;
import dev.penstock.copy.load.LoadRequest;
import dev.penstock.copy.load.LoadResult;
import dev.penstock.copy.load.TableEvolved;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and commits one claim of a pipe's queued files. */
final class MicroBatch {
    private static final Logger LOG = LoggerFactory.getLogger(MicroBatch.class);

    /** How a batch ended. Unless it was committed, its files are back in the queue. */
    sealed interface Ending {
        record Committed(BatchReport report) implements Ending {}

        /** Another writer came first; trying again at once will settle it. */
        record Overtaken() implements Ending {}

        /** The disk or the catalog failed. */
        record HeldUp(String reason) implements Ending {}

        /** One of the files, not yet known which, makes the loader itself fail. */
        record Poisoned() implements Ending {}
    }

    private final TableStore store;
    private final FileLoader loader;
    private final ReadyPipe pipe;
    private final Claim claim;
    private final UnreadableFileDetector unreadableFiles;
    private final BatchOutcomes outcomes;
    private final long started = System.nanoTime();

    MicroBatch(
            TableStore store, FileLoader loader, ReadyPipe pipe, Claim claim, UnreadableFileDetector unreadableFiles) {
        this.unreadableFiles = unreadableFiles;
        this.outcomes = new BatchOutcomes(store, pipe, claim);
        this.store = store;
        this.loader = loader;
        this.pipe = pipe;
        this.claim = claim;
    }

    Ending run(RunningBatch batch) {
        try {
            return commit(load(batch));
        } catch (CancellationException | TableEvolved e) {
            return abandon(new Ending.Overtaken());
        } catch (IOException | RuntimeException | Error e) {
            return batch.cancellation.isCancelled() ? abandon(new Ending.Overtaken()) : failed(e);
        }
    }

    /** A file is blamed only for a failure that it alone can have caused, and that another try would not cure. */
    private Ending failed(Throwable failure) {
        Throwable ofStore = ExceptionUtils.getThrowableList(failure).stream()
                .filter(cause -> cause instanceof IOException || cause instanceof StoreException)
                .findFirst()
                .orElse(null);
        if (ofStore != null) {
            return abandon(new Ending.HeldUp(String.valueOf(ofStore.getMessage())));
        }
        int files = claim.files().size();
        LOG.error("{}: a batch of {} failed unexpectedly.", pipe.name(), HumanText.count(files, "file"), failure);
        return files == 1 ? settleOnlyFile(failure) : abandon(new Ending.Poisoned());
    }

    /**
     * Loads the claimed files that the pipe still covers. An edit can leave files of the old location queued, and in
     * the new stage their keys would name other files.
     */
    private LoadResult load(RunningBatch batch) throws IOException {
        List<LoadRequest.File> covered = claim.files().stream()
                .map(file -> new LoadRequest.File(
                        Location.parse(file.location()),
                        file.size(),
                        null,
                        file.arrived(),
                        file.attempts(),
                        file.versionsKnown() ? file.etags() : List.of(),
                        file.reload(),
                        file.reloadEtag()))
                .filter(file -> pipe.plan().files().covers(file.location())
                        || OverlongLocations.isShortened(file.location().key()))
                .toList();
        LoadRequest request = new LoadRequest(pipe.plan(), pipe.source(), claim.lease(), covered, pipe.definition());
        try (Cancellation.Scope bound = batch.cancellation.bind()) {
            LoadResult loaded = loader.load(request, batch::watch);
            return new LoadResult(
                    loaded.segments(), outcomes.complete(loaded.files(), unreadableFiles.judge(loaded.files())));
        }
    }

    private Ending commit(LoadResult result) {
        long loaded = System.nanoTime();
        CommitResult outcome = store.loadRecorder()
                .commit(new LoadCommit(claim.lease(), pipe.plan().table(), result.segments(), result.files(), claim));
        if (outcome instanceof CommitResult.Rejected rejected) {
            return rejected.conflict() ? new Ending.Overtaken() : new Ending.HeldUp(rejected.reason());
        }
        if (outcome instanceof CommitResult.Unknown unknown) {
            return new Ending.HeldUp(unknown.reason());
        }
        return new Ending.Committed(new BatchReport(
                pipe.name(),
                result.files(),
                Duration.ofNanos(loaded - started),
                Duration.ofNanos(System.nanoTime() - loaded)));
    }

    private Ending settleOnlyFile(Throwable cause) {
        QueuedFile file = claim.files().get(0);
        try {
            store.warehouse().deleteAllOf(claim.lease());
            FileOutcome outcome = ExceptionUtils.indexOfType(cause, OutOfMemoryError.class) >= 0
                    ? FileOutcome.Postponed.afterFailure(
                            file.location(),
                            "Penstock ran out of memory while it loaded " + file.location()
                                    + ". If that keeps happening, raise the setting memory.",
                            file.attempts())
                    : outcomes.failed(
                            file,
                            LoadError.ofFile(
                                    "Penstock itself failed on this file, and the log has the details: " + cause));
            return commit(new LoadResult(List.of(), List.of(outcome)));
        } catch (IOException | RuntimeException | Error e) {
            return abandon(new Ending.HeldUp(String.valueOf(e.getMessage())));
        }
    }

    private Ending abandon(Ending ending) {
        store.committer().abandon(claim.lease());
        return ending;
    }
}
