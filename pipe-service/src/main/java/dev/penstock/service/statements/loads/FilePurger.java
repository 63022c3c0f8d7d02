package dev.penstock.service.statements.loads;

import dev.penstock.copy.load.ContentChange;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import dev.penstock.objectstore.transfer.RangeReader;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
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

/** Implements COPY's PURGE option. It deletes a loaded file only if none of its data could be lost. */
record FilePurger(TableStore store, CompiledPipes pipes, CopyRun run, Instant started) {
    private static final int MAX_NOTICES = 10;

    /** How long a local file must have been unchanged, since a writer may close it and reopen it. */
    private static final Duration SETTLE_TIME = Duration.ofSeconds(5);

    FilePurger(TableStore store, CompiledPipes pipes, CopyRun run) {
        this(store, pipes, run, Instant.now());
    }

    /** Deletes the loaded files. Returns a notice for each of the first few that are kept. */
    List<String> delete(List<Load> loads) {
        List<String> notices = new ArrayList<>();
        long kept = 0;
        for (Load load : loads) {
            Optional<String> reasonKept = load.status().addsRows() ? delete(load) : Optional.empty();
            if (reasonKept.isPresent() && ++kept <= MAX_NOTICES) {
                notices.add(run.displayName(load.location()) + " was not purged: " + reasonKept.get());
            }
        }
        if (kept > MAX_NOTICES) {
            notices.add(HumanText.count(kept, "file") + " in all were not purged.");
        }
        return notices;
    }

    /** Deletes one file, or returns the reason for keeping it. */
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
                    .filter(pipe -> stillNeeds(pipe, file, load))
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
            requireSettled(file, loaded);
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

    /**
     * Deletes the file if it is still the loaded version. This is not atomic, so it is safe only while nothing can
     * write the file.
     */
    private boolean checkThenDelete(Location file, FileVersion loaded) throws IOException {
        boolean present = current(file, loaded).isPresent();
        if (present) {
            run.source.delete(file.key());
        }
        return present;
    }

    /**
     * Waits for a local file to settle, and compares its checksum. That catches what its ETag misses: a writer between
     * two appends, and a rewrite that keeps the modification time.
     */
    private void requireSettled(Location file, FileVersion loaded) throws IOException {
        Optional<ObjectInfo> version = current(file, loaded);
        if (version.isEmpty()) {
            return;
        }
        Instant written = Collections.min(List.of(version.get().modified(), started));
        try {
            TimeUnit.MILLISECONDS.sleep(written.plus(SETTLE_TIME).toEpochMilli() - System.currentTimeMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the statement was cancelled.");
        }
        if (!ContentChange.hasChecksum(
                loaded, ranges -> RangeReader.of(run.source, version.get(), ranges, ReadAheadMemory.NONE))) {
            throw new Changed(file);
        }
    }

    /** The file's metadata, or empty if it is gone. Throws if it is no longer the version that was loaded. */
    private Optional<ObjectInfo> current(Location file, FileVersion loaded) throws IOException {
        Optional<ObjectInfo> version = run.source.stat(file.key());
        if (version.isPresent() && !version.get().etag().equals(loaded.etag())) {
            throw new Changed(file);
        }
        return version;
    }

    /** Loads of different Parquet columns have different checksums, so an equal ETag counts too. */
    private static boolean isSameContent(FileVersion one, FileVersion other) {
        return one.size() == other.size()
                && (one.checksum().equals(other.checksum()) || one.etag().equals(other.etag()));
    }

    /** Whether the pipe covers the file and has yet to load this version of it. */
    private boolean stillNeeds(ReadyPipe pipe, Location file, Load load) {
        if (!pipe.plan().files().covers(file)) {
            return false;
        }
        FileRecords known = pipe.recordsOf(List.of(load.location()), store);
        LoadedFile earlier = known.earlierLoad(load.location());
        boolean settled = known.stateOf(load.location(), load.version().etag()) == FileState.SKIPPED
                || (earlier != null && isSameContent(earlier.version(), load.version()));
        return !settled
                || store.waiting()
                        .find(pipe.name(), load.location())
                        .filter(QueuedFile::reload)
                        .isPresent();
    }
}
