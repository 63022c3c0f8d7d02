package dev.penstock.store.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileOutcome.AlreadyLoaded;
import dev.penstock.store.files.FileOutcome.Loaded;
import dev.penstock.store.files.FileOutcome.NotLoaded;
import dev.penstock.store.files.FileOutcome.Postponed;
import dev.penstock.store.history.CopyJobs;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.history.SkippedFiles;
import dev.penstock.store.queue.AlertOutbox;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Commits loads. Their rows go in together with the history, the record of loaded files, and the pipe's queue. */
public final class LoadRecorder {
    private final Catalog catalog;
    private final Committer committer;
    private final FileQueue queue;
    private final SetAsideFiles setAside;

    public LoadRecorder(Catalog catalog, Committer committer, FileQueue queue) {
        this.catalog = catalog;
        this.committer = committer;
        this.queue = queue;
        this.setAside = new SetAsideFiles(catalog);
    }

    /** Ends the load's lease either way. */
    public CommitResult commit(LoadCommit commit) {
        return committer.commit(commit.lease(), () -> {
            Prepared load = prepare(commit);
            return new Transaction(
                    List.of(load.change()),
                    List.of(committer.stillDefined(commit.table()), load.history()),
                    commit.queryId());
        });
    }

    /** A load's part in a transaction: its rows, and the participant that records its files. */
    public record Prepared(TableChange change, Participant history) {}

    public Prepared prepare(LoadCommit commit) {
        Map<Long, Long> replacements = replacements(commit);
        Set<Long> lastRows = loadsOf(commit).stream()
                .filter(file -> file.replaces() == FileOutcome.Replaces.LAST_ROW)
                .map(file -> requireNonNull(file.seen()).progress().lastRowLoadId())
                .collect(Collectors.toSet());
        TableChange change = new TableChange(
                commit.table(),
                TableChange.Reason.LOAD,
                commit.segments(),
                new TableChange.Removal.Loads(replacements.keySet(), lastRows));
        return new Prepared(change, handle -> record(handle, commit, replacements));
    }

    /**
     * The earlier loads that the commit replaces, each with the load that takes its place. No other load of those files can
     * commit between this and the commit, since that would fail the compare-and-set.
     */
    private Map<Long, Long> replacements(LoadCommit commit) {
        List<Loaded> replacing = loadsOf(commit).stream()
                .filter(file -> file.replaces() != FileOutcome.Replaces.NOTHING)
                .toList();
        Map<Long, Long> replacements = new HashMap<>();
        return replacing.isEmpty()
                ? replacements
                : catalog.read(handle -> {
                    replacing.forEach(file -> replacedBy(handle, file, commit.table())
                            .forEach(old -> replacements.put(old, file.load().id())));
                    return replacements;
                });
    }

    private void record(Handle handle, LoadCommit commit, Map<Long, Long> replacements) {
        QualifiedName table = commit.table().name();
        ConflictException.require(
                LoadedFiles.compareAndSet(handle, table, swaps(commit)) && endSkips(handle, commit),
                "Another load, or a skip, of the same file came first.");
        for (Loaded file : loadsOf(commit)) {
            if (file.replaces() == FileOutcome.Replaces.LAST_VERSION) {
                TableVersion.lock(handle, commit.table().id());
                ConflictException.require(
                        EarlierRows.areUntouched(handle, commit.table(), requireNonNull(file.seen())),
                        "Rows of " + file.location() + " changed during its load.");
            }
        }
        Claim claim = commit.claim();
        QualifiedName pipe = claim == null ? null : claim.pipe();
        LoadHistory.append(
                handle,
                table,
                pipe,
                commit.files().stream().flatMap(file -> file.line().stream()).toList());
        LoadHistory.noteReplaced(handle, replacements);
        setAside.clear(
                handle,
                pipe,
                table,
                commit.files().stream()
                        .filter(LoadRecorder::resolvesFailure)
                        .map(FileOutcome::location)
                        .toList());
        if (commit.queryId() != null) {
            CopyJobs.add(handle, commit.queryId(), table, commit.lease());
        }
        if (claim != null) {
            settle(handle, commit, claim);
        }
    }

    /**
     * Clears the skips of the loaded files. Returns false if a load is of the skipped version itself and was not
     * forced.
     */
    private static boolean endSkips(Handle handle, LoadCommit commit) {
        List<Loaded> loads = loadsOf(commit);
        Map<String, String> skipped = SkippedFiles.find(
                handle,
                commit.table().name(),
                loads.stream().map(Loaded::location).toList());
        SkippedFiles.remove(handle, commit.table().name(), skipped.keySet());
        return loads.stream()
                .allMatch(file -> file.forced() || !file.load().version().etag().equals(skipped.get(file.location())));
    }

    private static List<Loaded> loadsOf(LoadCommit commit) {
        return commit.files().stream()
                .filter(Loaded.class::isInstance)
                .map(Loaded.class::cast)
                .toList();
    }

    private static List<Long> replacedBy(Handle handle, Loaded loaded, Table table) {
        return switch (loaded.replaces()) {
            case NOTHING, LAST_ROW -> List.of();
            case LAST_VERSION, GROWTH -> LoadedFiles.loadsOf(handle, requireNonNull(loaded.seen()));
            case EVERY_VERSION -> LoadHistory.unreplaced(handle, table, loaded.location());
        };
    }

    private void settle(Handle handle, LoadCommit commit, Claim claim) {
        List<Load> unresolved = new ArrayList<>();
        Map<String, FileQueue.Retry> retries = new HashMap<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof NotLoaded notLoaded && !resolvesFailure(file)) {
                unresolved.add(notLoaded.load());
            } else if (file instanceof Postponed postponed) {
                retries.put(file.location(), new FileQueue.Retry(postponed.reason(), postponed.delay()));
            }
        }
        if (!unresolved.isEmpty()) {
            Set<String> reloads = claim.files().stream()
                    .filter(QueuedFile::reload)
                    .map(QueuedFile::location)
                    .collect(Collectors.toSet());
            setAside.put(
                    handle,
                    claim.pipe(),
                    commit.table().name(),
                    unresolved.stream()
                            .map(load -> new SetAside(
                                    load.location(),
                                    reasonFor(load, reloads.contains(load.location())),
                                    load.version().etag()))
                            .toList());
            AlertOutbox.add(handle, claim.pipe(), unresolved);
        }
        queue.settle(handle, claim, retries);
    }

    private static List<LoadedFiles.Swap> swaps(LoadCommit commit) {
        List<LoadedFiles.Swap> swaps = new ArrayList<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof Loaded loaded) {
                swaps.add(new LoadedFiles.Swap(file.location(), loaded.seen(), loaded.recordIn(commit.table())));
            } else if (file instanceof AlreadyLoaded same) {
                // Swapped even if the ETag is the same: if other content was loaded meanwhile, the commit must fail so
                // that this file is looked at again.
                swaps.add(new LoadedFiles.Swap(
                        file.location(), same.seen(), same.seen().withEtag(same.etag())));
            }
        }
        return swaps;
    }

    private static Reason reasonFor(Load load, boolean reload) {
        if (load.status() == LoadStatus.HELD) {
            return load.error() != null && load.error().isOfEarlierRows() ? Reason.HELD_FOR_ROWS : Reason.HELD;
        }
        if (reload) {
            return Reason.RELOAD_FAILED;
        }
        return load.error() != null && load.error().isOfAccess() ? Reason.UNREADABLE : Reason.FAILED;
    }

    private static boolean resolvesFailure(FileOutcome file) {
        return file instanceof Loaded
                || file instanceof AlreadyLoaded
                || (file instanceof NotLoaded gone && gone.load().status() == LoadStatus.MISSING);
    }
}
