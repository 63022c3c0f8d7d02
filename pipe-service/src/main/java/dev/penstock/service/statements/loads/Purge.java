package dev.penstock.service.statements.loads;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.Quantities;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.files.FileState;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The PURGE option. It deletes a file only if nothing of it could be lost. */
record Purge(TableStore store, CompiledPipes pipes, CopyRun run, Instant started) {
    private static final int MAX_NOTICES = 10;

    /** How long a file in a folder must have been unchanged, since a writer may close it and open it again. */
    private static final Duration REST = Duration.ofSeconds(5);

    Purge(TableStore store, CompiledPipes pipes, CopyRun run) {
        this(store, pipes, run, Instant.now());
    }

    /** Gives a notice for each file that stays, up to a few. */
    List<String> delete(List<Load> loads) {
        List<String> notices = new ArrayList<>();
        long left = 0;
        for (Load load : loads) {
            Optional<String> obstacle = load.status().addsRows() ? delete(load) : Optional.empty();
            if (obstacle.isPresent() && ++left <= MAX_NOTICES) {
                notices.add(run.displayName(load.location()) + " was not purged: " + obstacle.get());
            }
        }
        if (left > MAX_NOTICES) {
            notices.add(Quantities.count(left, "file") + " in all were not purged.");
        }
        return notices;
    }

    /** Says why not, if the file stays. */
    private Optional<String> delete(Load load) {
        if (Thread.currentThread().isInterrupted()) {
            return Optional.of("the statement was cancelled.");
        }
        if (load.rows().rejected() > 0) {
            return Optional.of("some of its rows were rejected.");
        }
        Location file = Location.parse(load.location());
        try {
            Optional<ReadyPipe> waiting = pipes.ready().values().stream()
                    .filter(pipe -> owes(pipe, file, load))
                    .findFirst();
            if (waiting.isPresent()) {
                return Optional.of("pipe " + waiting.get().name() + " has yet to load it.");
            }
            if (!pipes.broken().isEmpty()) {
                return Optional.of(
                        "pipe " + pipes.broken().keySet().iterator().next() + " is stopped, and may need it.");
            }
            deleteVersion(file, load.version());
            return Optional.empty();
        } catch (Changed e) {
            return Optional.of("it has changed since it was loaded.");
        } catch (Unguarded e) {
            return Optional.of(
                    e.getMessage() + " If files here appear whole and are never written again, add WRITE_ONCE = TRUE.");
        } catch (IOException | StoreException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void deleteVersion(Location file, FileVersion loaded) throws IOException {
        boolean writeOnce = run.plan.options().writeOnce();
        if (file.scheme() == Location.Scheme.FILE && !writeOnce) {
            requireAtRest(file, loaded);
        }
        try {
            run.source.deleteIfUnchanged(file.key(), loaded.etag());
        } catch (Unguarded e) {
            if (file.scheme() == Location.Scheme.STAGE) {
                store.nodes().fileLocks().change(file, () -> checkThenDelete(file, loaded));
            } else if (writeOnce) {
                checkThenDelete(file, loaded);
            } else {
                throw e;
            }
        }
    }

    /** Safe only while nothing can write the file. */
    private boolean checkThenDelete(Location file, FileVersion loaded) throws IOException {
        boolean present = current(file, loaded).isPresent();
        if (present) {
            run.source.delete(file.key());
        }
        return present;
    }

    /** Catches what a folder's ETag and open files do not show: a writer between two appends, and a rewrite that keeps the date. */
    private void requireAtRest(Location file, FileVersion loaded) throws IOException {
        Optional<ObjectInfo> version = current(file, loaded);
        if (version.isEmpty()) {
            return;
        }
        Instant written = Collections.min(List.of(version.get().modified(), started));
        try {
            TimeUnit.MILLISECONDS.sleep(written.plus(REST).toEpochMilli() - System.currentTimeMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the statement was cancelled.");
        }
        try (ObjectStream content =
                run.source.open(version.get(), 0, version.get().size())) {
            if (new ContentChecksum(content).finish() != loaded.checksum()) {
                throw new Changed(file);
            }
        }
    }

    /** The version that was loaded, or empty if the file is gone. */
    private Optional<ObjectInfo> current(Location file, FileVersion loaded) throws IOException {
        Optional<ObjectInfo> version = run.source.stat(file.key());
        if (version.isPresent() && !version.get().etag().equals(loaded.etag())) {
            throw new Changed(file);
        }
        return version;
    }

    private boolean owes(ReadyPipe pipe, Location file, Load load) {
        if (!pipe.plan().files().covers(file)) {
            return false;
        }
        FileRecords known = pipe.recordsOf(List.of(load.location()), store);
        LoadedFile has = known.earlierLoad(load.location());
        boolean settled = known.stateOf(load.location(), load.version().etag()) == FileState.SKIPPED
                || (has != null
                        && has.version().size() == load.version().size()
                        && has.version().checksum() == load.version().checksum());
        return !settled
                || store.waiting()
                        .find(pipe.name(), load.location())
                        .filter(QueuedFile::reload)
                        .isPresent();
    }
}
