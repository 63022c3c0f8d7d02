package dev.penstock.service.pipes;

import dev.penstock.copy.load.LoadRequest;
import dev.penstock.copy.load.LoadResult;
import dev.penstock.copy.load.TableEvolved;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.engine.Quantities;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.Commit;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.QueuedFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one claim of a pipe's files through loading to its commit. */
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

    private final Engine engine;
    private final ReadyPipe pipe;
    private final Claim claim;
    private final Stragglers stragglers;
    private final BatchOutcomes outcomes;
    private final long started = System.nanoTime();

    MicroBatch(Engine engine, ReadyPipe pipe, Claim claim, Stragglers stragglers) {
        this.stragglers = stragglers;
        this.outcomes = new BatchOutcomes(engine.store(), pipe, claim);
        this.engine = engine;
        this.pipe = pipe;
        this.claim = claim;
    }

    Ending run(BooleanSupplier cancelled) {
        int files = claim.files().size();
        try {
            return commit(load(cancelled));
        } catch (CancellationException | TableEvolved e) {
            return abandon(new Ending.Overtaken());
        } catch (IOException | StoreException e) {
            return abandon(new Ending.HeldUp(String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LOG.error("{}: a batch of {} failed unexpectedly.", pipe.name(), Quantities.count(files, "file"), e);
            return files == 1 ? failOnlyFile(e) : abandon(new Ending.Poisoned());
        }
    }

    /** An edit can leave files of the old location queued. Read from the new stage, their keys would name other files. */
    private LoadResult load(BooleanSupplier cancelled) throws IOException {
        List<LoadRequest.File> covered = claim.files().stream()
                .map(file -> new LoadRequest.File(
                        Location.parse(file.location()),
                        file.size(),
                        null,
                        file.arrived(),
                        file.attempts(),
                        file.etags(),
                        file.reload()))
                .filter(file -> pipe.plan().files().covers(file.location()))
                .toList();
        LoadResult loaded = engine.loader()
                .load(new LoadRequest(
                        pipe.plan(), pipe.source(), claim.lease(), covered, pipe.definition(), cancelled));
        return new LoadResult(loaded.segments(), outcomes.complete(loaded.files(), stragglers.judge(loaded.files())));
    }

    private Ending commit(LoadResult result) {
        long loaded = System.nanoTime();
        CommitResult outcome = engine.store()
                .committer()
                .commit(new Commit(claim.lease(), pipe.plan().table(), result.segments(), result.files(), claim));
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

    private Ending failOnlyFile(Throwable cause) {
        QueuedFile file = claim.files().get(0);
        try {
            engine.store().warehouse().deleteAllOf(claim.lease());
            LoadError reason =
                    LoadError.ofFile("Penstock itself failed on this file, and the log has the details: " + cause);
            return commit(new LoadResult(List.of(), List.of(outcomes.failed(file, reason))));
        } catch (IOException | RuntimeException e) {
            return abandon(new Ending.HeldUp(String.valueOf(e.getMessage())));
        }
    }

    private Ending abandon(Ending ending) {
        engine.store().committer().abandon(claim.lease());
        return ending;
    }
}
