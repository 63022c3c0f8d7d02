package dev.penstock.service.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.files.FileOutcome;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Completes a micro-batch's file outcomes with what only the queue knows: files that the pipe no longer covers,
 * versions that were overwritten, and files that keep failing.
 */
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
    List<FileOutcome> complete(List<FileOutcome> loaded, Set<String> unreadable) {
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
            } else {
                FileOutcome judged = judge(file, outcome, unreadable.contains(file.location()));
                outcomes.add(judged);
                outcomes.addAll(overwritten(file, judged));
            }
        }
        return outcomes;
    }

    /**
     * Fails the file's current version without reading it. If that version cannot be looked up, the next listing queues
     * the file again.
     */
    FileOutcome failed(QueuedFile file, LoadError reason) {
        return failed(file, presentEtag(file).orElse(""), reason);
    }

    private FileOutcome failed(QueuedFile file, String etag, LoadError reason) {
        return new FileOutcome.NotLoaded(unread(file, LoadStatus.LOAD_FAILED, etag, reason));
    }

    /**
     * Decides the outcome of a file that could not be opened. A failure must carry the file's ETag, or every listing
     * would queue it and fail it again.
     */
    private FileOutcome judge(QueuedFile file, FileOutcome outcome, boolean unreadable) {
        if (outcome instanceof FileOutcome.Postponed postponed && unreadable) {
            return failed(
                    file,
                    LoadError.ofAccess(
                            "It could not be read in many tries, while other files could. " + postponed.reason()));
        }
        if (!(outcome instanceof FileOutcome.NotLoaded unopened)
                || !unopened.load().version().etag().isEmpty()) {
            return outcome;
        }
        if (unopened.load().status() == LoadStatus.LOAD_FAILED) {
            return failed(file, requireNonNull(unopened.load().error()));
        }
        if (!ReadyPipe.isMisspelt(Location.parse(file.location()))) {
            return outcome;
        }
        LoadError misspelt = LoadError.ofAccess("Its name is not valid UTF-8, so it cannot be opened. Rename it.");
        return presentEtag(file).map(etag -> failed(file, etag, misspelt)).orElse(outcome);
    }

    private Optional<String> presentEtag(QueuedFile file) {
        try {
            return pipe.lookUp(Location.parse(file.location())).map(ObjectInfo::etag);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A line for each version that was announced, has never been read, and now never can be. */
    private List<FileOutcome> overwritten(QueuedFile file, FileOutcome outcome) {
        String read = outcome.line().map(load -> load.version().etag()).orElse("");
        if (read.isEmpty() || file.etags().stream().allMatch(read::equals)) {
            return List.of();
        }
        Set<String> unread = new LinkedHashSet<>(file.etags());
        unread.remove(read);
        // An event may come late or twice, for a version that had its turn.
        store.loadedFiles()
                .find(pipe.table(), List.of(file.location()))
                .values()
                .forEach(loaded -> unread.remove(loaded.version().etag()));
        store.history().ofFile(file.location()).stream()
                .filter(line -> line.table().equals(pipe.table().toString()))
                .forEach(line -> unread.remove(line.load().version().etag()));
        return unread.stream()
                .<FileOutcome>map(etag -> new FileOutcome.Noted(unread(
                        file,
                        LoadStatus.MISSING,
                        etag,
                        LoadError.ofMissing("The version with ETag " + etag
                                + " was overwritten before its turn, and never read."
                                + (Location.parse(file.location()).scheme() == Location.Scheme.AZURE
                                        ? " If only the blob's metadata was set, which changes its ETag too, nothing is missing."
                                        : "")))))
                .toList();
    }

    private Load unread(QueuedFile file, LoadStatus status, String etag, LoadError reason) {
        return new Load(
                claim.lease().loadId(nextOrdinal++),
                file.location(),
                status,
                FileVersion.unread(Math.max(file.size(), 0), etag),
                RowCounts.NONE,
                reason,
                "",
                file.arrived());
    }
}
