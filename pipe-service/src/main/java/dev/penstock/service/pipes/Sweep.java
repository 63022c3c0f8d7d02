package dev.penstock.service.pipes;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.notifier.folder.FolderListener;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.engine.Quantities;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.PipeScopes;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes through one listing for one pipe, a page at a time, and queues the files that the pipe still owes. */
final class Sweep {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
    private static final int PAGE = 1000;
    private static final Duration MAY_BE_UNFINISHED = Duration.ofSeconds(2);

    /** What a sweep hands its finds to. */
    interface Finds {
        void queued(QualifiedName pipe, int files);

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
                .map(scope -> new Coverage(
                        new FileSelection(Location.parse(scope.location()), FilePattern.of(scope.pattern()), true),
                        scope))
                .toList();
        this.firstListing = coverages.stream()
                .map(Coverage::scope)
                .anyMatch(scope -> !scope.listed()
                        && scope.location().equals(location())
                        && scope.pattern().equals(pattern()));
    }

    void visit(ObjectInfo object) {
        Location file = pipe.source().locate(object.key());
        if (pipe.plan().files().covers(file) && !(pipe.watchesFolder() && FolderListener.isUnfinished(object.key()))) {
            matched++;
            page.put(file.toString(), object);
        } else if (passedOver == null) {
            passedOver = pipe.plan().files().testedPath(file);
        }
        if (page.size() == PAGE) {
            finishPage();
        }
    }

    /** Called only if the listing reached its end. */
    void finish() {
        finishPage();
        if (firstListing) {
            store.scopes().markListed(pipe.name(), location(), pattern());
        }
        if (older > 0) {
            LOG.info(
                    "{} leaves {} that it found already there. Set backfill to load them.",
                    pipe.name(),
                    Quantities.count(older, "file"));
        }
        if (firstListing && matched == 0 && passedOver != null && !pattern().isEmpty()) {
            LOG.info(
                    "{}: no file yet matches '{}'. It was tested against, for example, '{}'.",
                    pipe.name(),
                    pattern(),
                    passedOver);
        }
    }

    private void finishPage() {
        List<String> urls = List.copyOf(page.keySet());
        Map<String, LoadedFile> loaded = store.loadedFiles().find(pipe.table(), urls);
        Map<String, SetAside> setAside = store.setAside().find(pipe.name(), urls);
        List<SetAside> newlyOlder = new ArrayList<>();
        List<Announcement> owed = new ArrayList<>();
        Instant now = Instant.now();
        page.forEach((url, object) -> {
            if (isSettled(object, loaded.get(url), setAside.get(url))) {
                return;
            }
            if (!loaded.containsKey(url) && !setAside.containsKey(url) && isOlderThanPipe(object)) {
                newlyOlder.add(new SetAside(url, Reason.OLDER, object.etag()));
            } else if (pipe.watchesFolder()
                    && Duration.between(object.modified(), now).abs().compareTo(MAY_BE_UNFINISHED) < 0) {
                finds.unsettled(Path.of("/", object.key()));
            } else {
                owed.add(new Announcement(pipe.name(), url, object.size(), now));
            }
        });
        page.clear();
        store.setAside().addOlder(pipe.name(), pipe.table(), newlyOlder);
        older += newlyOlder.size();
        finds.queued(pipe.name(), store.queue().announce(owed));
    }

    private boolean isSettled(ObjectInfo object, @Nullable LoadedFile loaded, @Nullable SetAside setAside) {
        if (setAside == null) {
            return loaded != null && loaded.version().etag().equals(object.etag());
        }
        boolean stillApplies = switch (setAside.reason()) {
            case OLDER -> !pipe.definition().backfill();
            case HELD -> pipe.definition().onFileChange() == Pipe.OnFileChange.HOLD;
            case FAILED, UNREADABLE -> true;
        };
        return stillApplies && setAside.etag().equals(object.etag());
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
