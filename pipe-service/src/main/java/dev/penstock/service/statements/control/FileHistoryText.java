package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.control.FileExplanation.Verdict;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Puts what the catalog has recorded of one file into words.
 *
 * @param lines its history, newest first
 */
record FileHistoryText(TableStore store, Definitions definitions, String location, List<HistoryLine> lines) {
    /**
     * Explains the last thing that happened to the file. A skip outranks a failure only if it is of the current
     * version.
     */
    Optional<FileExplanation> lastKnown(ReadyPipe pipe, FileRecords records, boolean skippedNow) {
        SetAside aside = records.setAside().get(location);
        Optional<FileExplanation> unloaded;
        if (skippedNow || aside == null) {
            unloaded = records.skipped().containsKey(location) ? newest(pipe, LoadStatus.SKIPPED) : Optional.empty();
        } else {
            unloaded = switch (aside.reason()) {
                case OLDER ->
                    Optional.of(new FileExplanation(
                            Verdict.OLDER_THAN_PIPE,
                            "It was there before the pipe. ALTER PIPE " + pipe.name()
                                    + " REFRESH loads it, as does backfill."));
                case HELD, HELD_FOR_ROWS -> newest(pipe, LoadStatus.HELD);
                case FAILED, UNREADABLE, RELOAD_FAILED ->
                    newest(pipe, LoadStatus.LOAD_FAILED)
                            .map(failure -> failure.and(
                                    records.loaded().isEmpty() && aside.reason() == SetAsideFiles.Reason.FAILED
                                            ? "A corrected file loads by itself; ALTER PIPE can RETRY or SKIP this one."
                                            : "Once that is mended, RETRY it with ALTER PIPE; or SKIP it."));
                case OF_ANOTHER_TABLE -> Optional.empty();
            };
        }
        return unloaded.map(finding -> finding.and(earlierRows(records))).or(() -> lastLoad(records));
    }

    Optional<FileExplanation> lastLoad(FileRecords records) {
        return Optional.ofNullable(records.loaded().get(location))
                .map(loaded -> describe(store.history().line(loaded.loadId())));
    }

    String earlierRows(FileRecords records) {
        return lastLoad(records)
                .map(load -> "Before that: " + load.explanation())
                .orElse("");
    }

    Optional<FileExplanation> newest(ReadyPipe pipe, LoadStatus status) {
        return lines.stream()
                .filter(line -> line.load().status() == status)
                .filter(line -> pipe.name().toString().equals(line.pipe())
                        || (status == LoadStatus.SKIPPED
                                && line.table().equals(pipe.table().toString())))
                .findFirst()
                .map(this::describe);
    }

    /**
     * Explains a history line of a table that no pipe loads the file into, and says so if the file has changed since.
     */
    FileExplanation describeAgainst(FoundFile file, HistoryLine line) {
        FileExplanation then = describe(line);
        ObjectInfo present = file.present();
        FileVersion version = line.load().version();
        if (present == null) {
            return then;
        }
        try {
            boolean changed = line.load().status().addsRows()
                    ? file.differsFrom(version)
                    : !version.etag().isEmpty() && !version.etag().equals(present.etag());
            return changed
                    ? new FileExplanation(
                            Verdict.CHANGED,
                            present.modified(),
                            "Its content has changed since, and this version is not loaded. COPY INTO " + line.table()
                                    + " loads it. Before that: " + then.explanation())
                    : then;
        } catch (IOException e) {
            return then.and(
                    "It has been written again since, and cannot be read: " + FileFinder.describeUnlessCancelled(e));
        }
    }

    private FileExplanation describe(HistoryLine line) {
        Load load = line.load();
        String error = load.error() == null ? "" : load.error().describe();
        String explanation = switch (load.status()) {
            case LOADED, PARTIALLY_LOADED -> loaded(line) + (error.isEmpty() ? "" : " The first error: " + error);
            case SKIPPED ->
                error.isEmpty()
                        ? "ALTER PIPE has skipped it. RETRY LOAD_ID = " + load.id()
                                + " undoes that, and RELOAD with its name in FILES loads it after all."
                        : error;
            default -> error;
        };
        return new FileExplanation(load.status(), line.finished(), explanation);
    }

    private String loaded(HistoryLine line) {
        RowCounts rows = line.load().rows();
        QualifiedName name = new QualifiedName(SqlParser.parseName(line.table()).parts());
        LoadedFile loaded = store.loadedFiles().find(name, List.of(location)).get(location);
        long deleted = loaded == null ? 0 : store.earlierRows().deleted(loaded);
        Optional<QualifiedName> holder = definitions.all(Table.class).stream()
                .filter(table -> loaded != null && loaded.isHeldBy(table))
                .map(Table::name)
                .findFirst();
        return (line.pipe() == null ? "A COPY" : "Pipe " + line.pipe()) + " loaded "
                + HumanText.count(rows.loaded(), "row")
                + (rows.rejected() > 0 ? " and rejected " + rows.rejected() + "." : ".")
                + (loaded != null && loaded.progress().firstLoadId() != loaded.loadId()
                        ? " The file had grown, and earlier loads took the records before those."
                        : "")
                + (deleted > 0 ? " DELETE has since removed " + deleted + "." : "")
                + holder.map(now -> now.equals(name) ? "" : " The table has since been renamed to " + now + ".")
                        .orElse(
                                " The table has been emptied, replaced or dropped since the file first loaded. A COPY loads all of it again.");
    }
}
