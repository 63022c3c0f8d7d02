package dev.penstock.service.statements.loads;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.engine.Quantities;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.FileRecords;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The PURGE option. It deletes a file only if nothing of it could be lost. */
record Purge(TableStore store, CompiledPipes pipes, CopyRun run) {
    private static final int MOST_NOTICES = 10;

    /** Gives a notice for each file that stays, up to a few. */
    List<String> delete(List<Load> loads) {
        List<String> notices = new ArrayList<>();
        long left = 0;
        for (Load load : loads) {
            Optional<String> obstacle = load.status().addsRows() ? delete(load) : Optional.empty();
            if (obstacle.isPresent() && ++left <= MOST_NOTICES) {
                notices.add(run.displayName(load.location()) + " was not purged: " + obstacle.get());
            }
        }
        if (left > MOST_NOTICES) {
            notices.add(Quantities.count(left, "file") + " in all were not purged.");
        }
        return notices;
    }

    /** Says why not, if the file stays. */
    private Optional<String> delete(Load load) {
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
            if (run.source
                    .stat(file.key())
                    .filter(now -> !now.etag().equals(load.version().etag()))
                    .isPresent()) {
                return Optional.of("it has changed since it was loaded.");
            }
            run.source.delete(file.key());
            return Optional.empty();
        } catch (IOException | StoreException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private boolean owes(ReadyPipe pipe, Location file, Load load) {
        if (!pipe.plan().files().covers(file)) {
            return false;
        }
        FileRecords known = store.recordsOf(null, pipe.table(), List.of(load.location()));
        LoadedFile has = known.loaded().get(load.location());
        boolean settled = known.isSkipped(load.location(), load.version().etag(), pipe.source())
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
