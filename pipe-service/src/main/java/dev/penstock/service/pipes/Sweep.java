package dev.penstock.service.pipes;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.files.FileState;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.PipeScopes;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Handles one listing of a pipe's location, a page at a time, and queues the files that no event has brought in. */
final class Sweep {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
    private static final int PAGE = 1000;

    /** Receives the files that a sweep finds. */
    interface Finds {
        /** Files that the table has not loaded in their present version, and that should be queued. */
        void owed(QualifiedName pipe, List<Announcement> files) throws IOException;

        /** A local file that may still be being written. */
        void unsettled(Path file);
    }

    /** A location and pattern that the pipe has, or had before it was edited, and the files that they select. */
    private record Coverage(FileSelection files, PipeScopes.Scope scope) {}

    private final TableStore store;
    private final ReadyPipe pipe;
    private final Finds finds;
    private final List<Coverage> coverages;
    private final boolean firstListing;
    /** A page of the listing, sorted by name so that files with dates in their names are queued oldest first. */
    private final Map<String, ObjectInfo> page = new TreeMap<>();

    private long matched;
    private long olderThanPipe;
    private @Nullable String exampleUnmatchedPath;

    Sweep(TableStore store, ReadyPipe pipe, Finds finds) {
        this.store = store;
        this.pipe = pipe;
        this.finds = finds;
        this.coverages = store.scopes().of(pipe.name()).stream()
                .map(scope -> new Coverage(selectionOf(scope), scope))
                .toList();
        this.firstListing = coverages.stream()
                .map(Coverage::scope)
                .anyMatch(scope -> !scope.listed()
                        && scope.location().equals(location())
                        && scope.pattern().equals(pattern()));
    }

    static FileSelection selectionOf(PipeScopes.Scope scope) {
        return new FileSelection(Location.parse(scope.location()), FilePattern.of(scope.pattern()), true);
    }

    void visit(ObjectInfo object) throws IOException {
        Location file = pipe.source().locate(object.key());
        if (pipe.takes(file)) {
            matched++;
            page.put(store.recordedLocation(file), object);
        } else if (exampleUnmatchedPath == null && pipe.plan().files().isInside(file)) {
            exampleUnmatchedPath = pipe.plan().files().testedPath(file);
        }
        if (page.size() == PAGE) {
            finishPage();
        }
    }

    /** Called only if the listing reached its end. */
    void finish() throws IOException {
        finishPage();
        if (firstListing) {
            store.scopes().markListed(pipe.name(), location(), pattern());
        }
        if (olderThanPipe > 0) {
            LOG.info(
                    "{} leaves {} that it found already there. Set backfill, or REFRESH the pipe, to load them.",
                    pipe.name(),
                    HumanText.count(olderThanPipe, "file"));
        }
        if (firstListing
                && matched == 0
                && exampleUnmatchedPath != null
                && !pattern().isEmpty()) {
            LOG.info(
                    "{}: no file yet matches '{}'. It was tested against, for example, '{}'.",
                    pipe.name(),
                    pattern(),
                    exampleUnmatchedPath);
        }
    }

    private void finishPage() throws IOException {
        FileRecords known = pipe.recordsOf(List.copyOf(page.keySet()), store);
        List<SetAside> newlyOlder = new ArrayList<>();
        List<Announcement> owed = new ArrayList<>();
        page.forEach((url, object) -> {
            FileState state = known.stateOf(url, object.etag());
            boolean isOwed = state.isOwed() || (state == FileState.UNREADABLE && isRehydrated(url, object));
            // A file whose URL is too long always fails, so it is not queued again when its content changes.
            if (!isOwed || (state == FileState.CHANGED && OverlongLocations.isShortened(url))) {
                return;
            }
            if (state == FileState.NEW && isOlderThanPipe(object)) {
                newlyOlder.add(new SetAside(url, Reason.OLDER, object.etag()));
            } else if (pipe.mayBeUnfinished(object)) {
                finds.unsettled(Path.of("/", object.key()));
            } else {
                owed.add(pipe.announcement(object));
            }
        });
        page.clear();
        store.setAside().addOlder(pipe.name(), pipe.table(), newlyOlder);
        olderThanPipe += newlyOlder.size();
        finds.owed(pipe.name(), owed);
    }

    /**
     * Whether an Azure blob that failed because it was archived is readable again. Leaving the archive tier does not
     * change its ETag.
     */
    private boolean isRehydrated(String url, ObjectInfo object) {
        return !object.archived()
                && store.history().ofFile(url).stream()
                        .filter(line -> line.table().equals(pipe.table().toString()))
                        .findFirst()
                        .map(line -> line.load().error())
                        .filter(error -> error.message().endsWith(Unreadable.REHYDRATE))
                        .isPresent();
    }

    /**
     * Whether the file was there before the pipe covered it. Only the first listing can tell: after that, a file with
     * an old date was moved in, and must be loaded.
     */
    private boolean isOlderThanPipe(ObjectInfo object) {
        if (!firstListing || pipe.definition().backfill()) {
            return false;
        }
        // S3 cuts dates to the second. A file from the pipe's first second is loaded rather than risk losing it.
        Instant latest = object.modified().plusSeconds(pipe.watchesFolder() ? 0 : 1);
        Location file = pipe.source().locate(object.key());
        return coverages.stream()
                .filter(coverage -> coverage.files().covers(file))
                .allMatch(coverage -> !coverage.scope().listed()
                        && !latest.isAfter(coverage.scope().since()));
    }

    private String location() {
        return pipe.location().toString();
    }

    private String pattern() {
        return pipe.plan().files().pattern().toString();
    }
}
