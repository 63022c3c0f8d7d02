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
        void owed(QualifiedName pipe, List<Announcement> files) throws IOException;

        /** A local file that may still be being written. */
        void unsettled(Path file);
    }

    private record Coverage(FileSelection files, PipeScopes.Scope scope) {}

    private final TableStore store;
    private final ReadyPipe pipe;
    private final Finds finds;
    private final List<Coverage> coverages;
    private final boolean firstListing;
    /** In order of name, so that dated files load oldest first. */
    private final Map<String, ObjectInfo> page = new TreeMap<>();

    private long matched;
    private long older;
    private @Nullable String passedOver;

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
        } else if (passedOver == null && pipe.plan().files().isInside(file)) {
            passedOver = pipe.plan().files().testedPath(file);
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
        if (older > 0) {
            LOG.info(
                    "{} leaves {} that it found already there. Set backfill, or REFRESH the pipe, to load them.",
                    pipe.name(),
                    HumanText.count(older, "file"));
        }
        if (firstListing && matched == 0 && passedOver != null && !pattern().isEmpty()) {
            LOG.info(
                    "{}: no file yet matches '{}'. It was tested against, for example, '{}'.",
                    pipe.name(),
                    pattern(),
                    passedOver);
        }
    }

    private void finishPage() throws IOException {
        FileRecords known = pipe.recordsOf(List.copyOf(page.keySet()), store);
        List<SetAside> newlyOlder = new ArrayList<>();
        List<Announcement> owed = new ArrayList<>();
        page.forEach((url, object) -> {
            FileState state = known.stateOf(url, object.etag());
            boolean isOwed = state.isOwed() || (state == FileState.UNREADABLE && isRehydrated(url, object));
            // Every version of a file with too long a URL would fail, so it is queued only once.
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
        older += newlyOlder.size();
        finds.owed(pipe.name(), owed);
    }

    /** Rehydrating a blob keeps its ETag, so only its tier shows that the cause of its failure is gone. */
    private boolean isRehydrated(String url, ObjectInfo object) {
        return !object.archived()
                && store.history().ofFile(url).stream()
                        .filter(line -> line.table().equals(pipe.table().toString()))
                        .findFirst()
                        .map(line -> line.load().error())
                        .filter(error -> error.message().endsWith(Unreadable.REHYDRATE))
                        .isPresent();
    }

    /** Only a first listing finds older files. After it, a file with an old date was moved in, and is owed. */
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
