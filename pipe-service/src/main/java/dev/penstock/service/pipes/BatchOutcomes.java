package dev.penstock.service.pipes;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Completes the outcomes of a micro-batch with what its loader cannot know, since that takes the queue. */
final class BatchOutcomes {
    private final TableStore store;
    private final ReadyPipe pipe;
    private final Claim claim;
    private int nextOrdinal;

    BatchOutcomes(TableStore store, ReadyPipe pipe, Claim claim) {
        this.store = store;
        this.pipe = pipe;
        this.claim = claim;
        this.nextOrdinal = claim.files().size();
    }

    /** Gives each file of the claim an outcome. One that the loader was not given is no longer the pipe's. */
    List<FileOutcome> complete(List<FileOutcome> loaded, Set<String> hopeless) {
        Map<String, FileOutcome> byLocation =
                loaded.stream().collect(Collectors.toMap(FileOutcome::location, file -> file));
        List<FileOutcome> outcomes = new ArrayList<>();
        for (QueuedFile file : claim.files()) {
            FileOutcome outcome = byLocation.get(file.location());
            if (outcome == null) {
                outcomes.add(
                        new FileOutcome.Noted(
                                unread(
                                        file,
                                        LoadStatus.SKIPPED,
                                        "",
                                        LoadError.ofFile(
                                                "The pipe was edited before this file's turn, and no longer covers it. COPY INTO can load it."))));
            } else if (outcome instanceof FileOutcome.Postponed postponed && hopeless.contains(file.location())) {
                outcomes.add(failed(
                        file,
                        LoadError.ofAccess(
                                "It could not be read in many tries, while other files could. " + postponed.reason())));
            } else {
                outcomes.add(outcome);
                outcomes.addAll(overwritten(file, outcome));
            }
        }
        return outcomes;
    }

    /** Fails the file's present version unread. If that cannot be told, the next listing brings the file up again. */
    FileOutcome failed(QueuedFile file, LoadError reason) {
        String etag;
        try {
            etag = pipe.source()
                    .stat(Location.parse(file.location()).key())
                    .map(ObjectInfo::etag)
                    .orElse("");
        } catch (IOException e) {
            etag = "";
        }
        return new FileOutcome.NotLoaded(unread(file, LoadStatus.LOAD_FAILED, etag, reason));
    }

    /** A line for each version that was announced, has never been read, and now never can be. */
    private List<FileOutcome> overwritten(QueuedFile file, FileOutcome outcome) {
        Load read =
                outcome.line().filter(load -> !load.version().etag().isEmpty()).orElse(null);
        Set<String> unread = new LinkedHashSet<>(read == null ? List.of() : file.etags());
        if (read != null) {
            unread.remove(read.version().etag());
        }
        if (unread.isEmpty()) {
            return List.of();
        }
        // An event may come late or twice, for a version that had its turn.
        KnownFiles known = KnownFiles.lookUp(store, pipe, List.of(file.location()));
        known.loaded().values().forEach(loaded -> unread.remove(loaded.version().etag()));
        store.history().ofFile(file.location()).stream()
                .filter(line -> line.table().equals(pipe.table().toString()))
                .forEach(line -> unread.remove(line.load().version().etag()));
        return unread.stream()
                .<FileOutcome>map(etag -> new FileOutcome.Noted(unread(
                        file,
                        LoadStatus.MISSING,
                        etag,
                        LoadError.ofMissing("The version with ETag " + etag
                                + " was overwritten before its turn, and never read."))))
                .toList();
    }

    private Load unread(QueuedFile file, LoadStatus status, String etag, LoadError reason) {
        return new Load(
                claim.lease().loadId(nextOrdinal++),
                file.location(),
                status,
                new FileVersion(Math.max(file.size(), 0), 0, etag),
                RowCounts.NONE,
                reason,
                "",
                file.arrived());
    }
}
