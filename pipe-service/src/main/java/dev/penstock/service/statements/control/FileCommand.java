package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement.PipeCommand.Verb;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.files.FileState;
import dev.penstock.store.files.PipeCommands.Version;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of ALTER PIPE's REFRESH, RETRY, RELOAD or SKIP. It acts a page of files at a time, and is safe to repeat. */
final class FileCommand {
    private static final int PAGE = 1000;

    private final TableStore store;
    private final ReadyPipe pipe;
    private final Verb verb;
    private final FileChoice choice;
    private final CommandReport report;
    private final long started;

    /** In order of name, so that dated files load oldest first. */
    private final Map<String, ObjectInfo> page = new TreeMap<>();

    /** The failed and held files that the listing found, and that have therefore been dealt with already. */
    private final Set<String> unresolvedAndPresent = new HashSet<>();

    FileCommand(TableStore store, PipePaths paths, Verb verb, FileChoice choice) {
        this.store = store;
        this.pipe = paths.pipe();
        this.verb = verb;
        this.choice = choice;
        this.report = new CommandReport(paths, verb, choice);
        this.started = store.queue().now();
    }

    Result execute() {
        boolean asksStage = verb == Verb.REFRESH || choice.asksForDates() || (verb != Verb.RETRY && !choice.bare());
        if (asksStage) {
            goThroughStage();
        }
        // A failed file can be settled though it is gone, or its stage out of reach.
        if (verb != Verb.REFRESH && !choice.asksForDates()) {
            Stream.of(Reason.values())
                    .filter(this::settles)
                    .forEach(reason -> forEachPage(reason, files -> settle(reason, files)));
        }
        if (verb == Verb.RETRY && !choice.asksForDates()) {
            goThroughPostponed();
        }
        if ((verb == Verb.REFRESH || verb == Verb.SKIP) && asksStage && !choice.asksForDates() && !choice.dryRun()) {
            forgetOlder();
        }
        return report.finish(asksStage);
    }

    private boolean settles(Reason reason) {
        return switch (verb) {
            case REFRESH -> false;
            case RETRY -> reason.isFailure();
            case RELOAD -> reason.isHeld() || reason == Reason.RELOAD_FAILED;
            case SKIP -> reason.needsAttention();
        };
    }

    private void goThroughStage() {
        try {
            choice.forEachPresent(pipe, object -> {
                page.put(pipe.source().locate(object.key()).toString(), object);
                if (page.size() == PAGE) {
                    finishPage();
                }
            });
            finishPage();
        } catch (IOException e) {
            throw SqlException.invalid(verb + " was cut short, and can be run again. " + e.getMessage());
        }
    }

    private void finishPage() {
        FileRecords known = pipe.recordsOf(List.copyOf(page.keySet()), store);
        List<Announcement> chosen = new ArrayList<>();
        List<Announcement> reloads = new ArrayList<>();
        List<Version> skips = new ArrayList<>();
        page.forEach((location, object) -> {
            SetAside aside = known.setAside().get(location);
            report.present(location);
            if (known.needsAttention(location)) {
                unresolvedAndPresent.add(location);
            }
            if (!choice.allows(object.modified()) || !applies(location, object, known)) {
                return;
            }
            if (verb == Verb.REFRESH && pipe.mayBeUnfinished(object)) {
                report.unfinished();
            } else if (verb == Verb.SKIP) {
                skips.add(new Version(location, object.size(), object.etag()));
            } else {
                (reloads(aside == null ? null : aside.reason()) ? reloads : chosen).add(pipe.announcement(object));
            }
        });
        page.clear();
        send(chosen, false);
        send(reloads, true);
        skip(skips, started);
    }

    private boolean applies(String location, ObjectInfo object, FileRecords records) {
        FileState state = records.stateOf(location, object.etag());
        SetAside aside = records.setAside().get(location);
        LoadedFile earlier = records.earlierLoad(location);
        return switch (verb) {
            case REFRESH -> state.isOwed() || state == FileState.OLDER;
            case RETRY -> aside != null && aside.reason().isFailure();
            // A skipped version is reloaded only if FILES names it: a prefix might take in what another system has
            // loaded.
            case RELOAD ->
                choice.named() != null
                        || (earlier != null
                                && (state != FileState.SKIPPED
                                        || earlier.version().etag().equals(object.etag())));
            case SKIP -> true;
        };
    }

    private boolean reloads(@Nullable Reason reason) {
        return verb == Verb.RELOAD || (verb == Verb.RETRY && reason == Reason.RELOAD_FAILED);
    }

    private void settle(Reason reason, List<SetAside> files) {
        Stream<SetAside> chosen = files.stream().filter(file -> !unresolvedAndPresent.contains(file.location()));
        if (verb == Verb.SKIP) {
            // Only the version that failed is meant, so a corrected one that is queued stays so.
            skip(
                    chosen.map(file -> new Version(file.location(), 0, file.etag()))
                            .toList(),
                    0);
        } else {
            send(
                    chosen.map(file -> new Announcement(pipe.name(), file.location(), -1, Instant.now()))
                            .toList(),
                    reloads(reason));
        }
    }

    /**
     * Clears the records of the chosen files that were older than the pipe. Each is now queued or skipped, or no longer
     * exists.
     */
    private void forgetOlder() {
        forEachPage(
                Reason.OLDER,
                files -> store.setAside()
                        .forgetOlder(
                                pipe.name(),
                                files.stream()
                                        .filter(file -> pipe.takes(Location.parse(file.location())))
                                        .toList()));
    }

    private void forEachPage(Reason reason, Consumer<List<SetAside>> action) {
        List<SetAside> files = store.setAside().page(pipe.name(), reason, "", PAGE);
        while (!files.isEmpty()) {
            action.accept(files.stream()
                    .filter(file -> choice.allows(file.location()))
                    .toList());
            files = store.setAside()
                    .page(pipe.name(), reason, files.get(files.size() - 1).location(), PAGE);
        }
    }

    private void goThroughPostponed() {
        List<QueuedFile> files = store.waiting().postponed(pipe.name(), 0, PAGE);
        while (!files.isEmpty()) {
            send(
                    files.stream()
                            .filter(file -> choice.allows(file.location()))
                            .map(file -> new Announcement(pipe.name(), file.location(), file.size(), file.arrived()))
                            .toList(),
                    false);
            files = store.waiting()
                    .postponed(pipe.name(), files.get(files.size() - 1).id(), PAGE);
        }
    }

    private void send(List<Announcement> files, boolean reload) {
        if (!choice.dryRun() && !files.isEmpty()) {
            if (verb == Verb.REFRESH) {
                store.pipeCommands().refresh(pipe.name(), files);
            } else {
                store.pipeCommands().requeue(pipe.name(), pipe.table(), files, reload);
            }
            // A long listing commits a page at a time, and can be cancelled between them.
            Cancellation.current().resume();
        }
        files.forEach(file -> report.done(file.location()));
    }

    private void skip(List<Version> files, long seenAt) {
        if (!files.isEmpty()) {
            Table table = pipe.plan().table();
            (choice.dryRun()
                            ? store.pipeCommands().skippable(pipe.definition(), table, pipe.source(), files)
                            : store.pipeCommands().skip(pipe.definition(), table, pipe.source(), files, seenAt))
                    .forEach(file -> report.done(file.location()));
            Cancellation.current().resume();
        }
    }
}
