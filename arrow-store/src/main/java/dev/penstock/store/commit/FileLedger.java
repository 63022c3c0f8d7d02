package dev.penstock.store.commit;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.commit.FileOutcome.AlreadyLoaded;
import dev.penstock.store.commit.FileOutcome.Loaded;
import dev.penstock.store.commit.FileOutcome.NotLoaded;
import dev.penstock.store.commit.FileOutcome.Postponed;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.CopyJobs;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.history.SkippedFiles;
import dev.penstock.store.queue.AlertOutbox;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The half of a commit that is about files: what is now loaded, the history, the queue and what is set aside. */
final class FileLedger {
    private final Catalog catalog;
    private final LoadedFiles loadedFiles;
    private final FileQueue queue;
    private final SetAsideFiles setAside;

    FileLedger(Catalog catalog, FileQueue queue) {
        this.catalog = catalog;
        this.loadedFiles = new LoadedFiles(catalog);
        this.queue = queue;
        this.setAside = new SetAsideFiles(catalog);
    }

    /**
     * The earlier loads that the commit replaces, each with the load that takes its place. No other can slip in between
     * this and the commit, since that would fail its compare-and-set.
     */
    Map<Long, Long> replacements(Commit commit) {
        List<Loaded> replacing = loadsOf(commit).stream()
                .filter(file -> file.replaces() != FileOutcome.Replaces.NOTHING)
                .toList();
        return replacing.isEmpty()
                ? Map.of()
                : catalog.read(handle -> {
                    Map<Long, Long> replacements = new HashMap<>();
                    for (Loaded file : replacing) {
                        replacedBy(handle, file, commit.table())
                                .forEach(
                                        old -> replacements.put(old, file.load().id()));
                    }
                    return replacements;
                });
    }

    /** False if another load, or a skip, of one of the files came first, in which case the transaction must not commit. */
    boolean record(Handle handle, Commit commit, Map<Long, Long> replacements) {
        QualifiedName table = commit.table().name();
        if (!loadedFiles.compareAndSet(handle, table, swaps(commit)) || !endSkips(handle, commit)) {
            return false;
        }
        Claim claim = commit.claim();
        QualifiedName pipe = claim == null ? null : claim.pipe();
        List<Load> lines =
                commit.files().stream().flatMap(file -> file.line().stream()).toList();
        LoadHistory.append(handle, table, pipe, lines);
        LoadHistory.noteReplaced(handle, replacements);
        setAside.clear(
                handle,
                pipe,
                table,
                commit.files().stream()
                        .filter(FileLedger::settlesTrouble)
                        .map(FileOutcome::location)
                        .toList());
        if (commit.queryId() != null) {
            CopyJobs.add(handle, commit.queryId(), table, commit.lease());
        }
        if (claim != null) {
            settle(handle, commit, claim);
        }
        return true;
    }

    /** A load of another version, or a forced one, ends a file's skip. False if it is of the very version. */
    private static boolean endSkips(Handle handle, Commit commit) {
        List<Loaded> loads = loadsOf(commit);
        Map<String, String> skipped = SkippedFiles.find(
                handle,
                commit.table().name(),
                loads.stream().map(Loaded::location).toList());
        SkippedFiles.remove(handle, commit.table().name(), skipped.keySet());
        return loads.stream()
                .allMatch(file -> file.forced() || !file.load().version().etag().equals(skipped.get(file.location())));
    }

    private static List<Loaded> loadsOf(Commit commit) {
        return commit.files().stream()
                .filter(Loaded.class::isInstance)
                .map(Loaded.class::cast)
                .toList();
    }

    private static List<Long> replacedBy(Handle handle, Loaded loaded, Table table) {
        return switch (loaded.replaces()) {
            case NOTHING -> List.of();
            case LAST_VERSION -> List.of(requireNonNull(loaded.seen()).loadId());
            case EVERY_VERSION -> LoadHistory.unreplaced(handle, table.name(), loaded.location());
        };
    }

    private void settle(Handle handle, Commit commit, Claim claim) {
        List<Load> troubled = new ArrayList<>();
        Map<String, FileQueue.Retry> retries = new HashMap<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof NotLoaded notLoaded && !settlesTrouble(file)) {
                troubled.add(notLoaded.load());
            } else if (file instanceof Postponed postponed) {
                retries.put(file.location(), new FileQueue.Retry(postponed.reason(), postponed.delay()));
            }
        }
        if (!troubled.isEmpty()) {
            Set<String> reloads = claim.files().stream()
                    .filter(QueuedFile::reload)
                    .map(QueuedFile::location)
                    .collect(Collectors.toSet());
            setAside.put(
                    handle,
                    claim.pipe(),
                    commit.table().name(),
                    troubled.stream()
                            .map(load -> new SetAside(
                                    load.location(),
                                    reasonFor(load, reloads.contains(load.location())),
                                    load.version().etag()))
                            .toList());
            AlertOutbox.add(handle, claim.pipe(), troubled);
        }
        queue.settle(handle, claim, retries);
    }

    private static List<LoadedFiles.Swap> swaps(Commit commit) {
        List<LoadedFiles.Swap> swaps = new ArrayList<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof Loaded loaded) {
                LoadedFile next = new LoadedFile(
                        loaded.load().id(),
                        commit.table().generation(),
                        loaded.load().version());
                swaps.add(new LoadedFiles.Swap(file.location(), loaded.seen(), next));
            } else if (file instanceof AlreadyLoaded same) {
                // Even with the same ETag: if other content was loaded meanwhile, this file needs another look.
                LoadedFile seen = same.seen();
                FileVersion version =
                        new FileVersion(seen.version().size(), seen.version().checksum(), same.etag());
                swaps.add(new LoadedFiles.Swap(
                        file.location(), seen, new LoadedFile(seen.loadId(), seen.generation(), version)));
            }
        }
        return swaps;
    }

    private static Reason reasonFor(Load load, boolean reload) {
        if (load.status() == LoadStatus.HELD) {
            return Reason.HELD;
        }
        if (reload) {
            return Reason.RELOAD_FAILED;
        }
        return load.error() != null && load.error().isOfAccess() ? Reason.UNREADABLE : Reason.FAILED;
    }

    private static boolean settlesTrouble(FileOutcome file) {
        return file instanceof Loaded
                || file instanceof AlreadyLoaded
                || (file instanceof NotLoaded gone && gone.load().status() == LoadStatus.MISSING);
    }
}
