package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.history.RowCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Totals the parsed and rejected records of one file, slice by slice in order, and decides by ON_ERROR whether the file
 * loads.
 */
public final class FileCounts {
    public static final int MAX_ROWS_KEPT = 1000;

    /** Once a file has failed, its errors are counted only this far. */
    private static final int MAX_ERRORS_COUNTED = 10_000;

    private final CopyPlan plan;
    private final ErrorPolicy policy;
    private final SliceReader file;
    private final FileFacts facts;
    private final ColumnNameMatcher names;
    private final @Nullable ResumePoint resumePoint;
    private final List<RejectedRow> kept = new ArrayList<>();
    // These two are read by the threads that parse later slices.
    private volatile long parsed;
    private volatile int roomToKeep = MAX_ROWS_KEPT;
    private long passedOver;
    private boolean lastWasRejected;
    private long rejected;
    private long lines;
    private long emptyLines;

    private @Nullable LoadError fatalError;

    /** @param resumePoint null to take every record */
    public FileCounts(CopyPlan plan, SliceReader file, ObjectInfo version, @Nullable ResumePoint resumePoint) {
        this.resumePoint = resumePoint;
        this.plan = plan;
        this.policy = plan.onError();
        this.file = file;
        this.names = new ColumnNameMatcher(plan);
        this.facts = new FileFacts(
                version,
                Instant.now(),
                new DayOrders(file, plan.shape()),
                new EpochUnits(file, plan.shape()),
                new DecimalMarks(file, plan.shape()));
    }

    public void add(SliceCounts slice) {
        long linesAbove = file.linesSkipped() + lines;
        slice.kept.stream().limit(roomToKeep).forEach(row -> kept.add(row.movedDown(parsed, linesAbove)));
        roomToKeep = MAX_ROWS_KEPT - kept.size();
        if (fatalError == null && slice.fatalError != null) {
            fatalError = slice.fatalError.movedDown(linesAbove);
        }
        parsed = records() + slice.parsed;
        passedOver += slice.passedOver;
        lastWasRejected = slice.parsed > slice.passedOver ? slice.lastWasRejected : lastWasRejected;
        rejected += slice.rejected;
        lines += slice.lines;
        emptyLines += slice.emptyLines;
        names.add(slice.names);
    }

    /** Whether the file has failed, whatever its remaining slices hold. */
    public boolean hasFailed() {
        return fatalError != null || policy.alwaysFails(rejected);
    }

    public boolean isWorthReadingOn() {
        return !hasFailed()
                || (fatalError == null
                        && rejected < MAX_ERRORS_COUNTED
                        && !(policy instanceof ErrorPolicy.AbortStatement));
    }

    public LoadStatus status() {
        if (nameError() != null) {
            return LoadStatus.LOAD_FAILED;
        }
        if (rejected == 0) {
            return LoadStatus.LOADED;
        }
        boolean failed = hasFailed() || rejected == taken() || rejected >= errorLimit();
        return failed ? LoadStatus.LOAD_FAILED : LoadStatus.PARTIALLY_LOADED;
    }

    public long errorLimit() {
        return policy.limit(taken());
    }

    public RowCounts counts() {
        return new RowCounts(taken(), status().addsRows() ? taken() - rejected : 0, rejected);
    }

    /** The first rejected rows, in order. */
    public List<RejectedRow> rejectedRows() {
        return nameError() != null ? List.of() : kept;
    }

    /** Whether the file would load, and has names that should first become columns. */
    public boolean needsNewColumns() {
        return names.bringsNewColumns() && status().addsRows();
    }

    /** The error to report: the first, unless the file would have survived that one and failed because of another. */
    public @Nullable LoadError error() {
        LoadError ofNames = nameError();
        if (ofNames != null) {
            return ofNames;
        }
        LoadError first = kept.isEmpty() ? null : kept.get(0).error();
        LoadError error = fatalError == null || policy.alwaysFails(1) ? first : fatalError;
        // A header whose names are not the table's shows only as a value that does not convert.
        return error != null
                        && error.line() == 1
                        && error.column() != null
                        && plan.format().isDelimited()
                ? error.withAdvice("If this line is a header, set SKIP_HEADER = 1.")
                : error;
    }

    public String notes() {
        List<String> notes = new ArrayList<>(file.notes());
        if (passedOver > 0) {
            notes.add(0, "Resumed after record " + passedOver + ".");
        }
        notes.addAll(facts.dayOrders().notes());
        notes.addAll(facts.epochUnits().notes());
        notes.addAll(facts.decimalMarks().notes());
        if (emptyLines > 0 && plan.format().isDelimited()) {
            notes.add("Skipped " + emptyLines + (emptyLines == 1 ? " empty row." : " empty rows."));
        }
        if (taken() > rejected && nameError() == null) {
            notes.addAll(names.notes());
        }
        return String.join(" ", notes);
    }

    /** Whether slices must still be parsed one at a time, so that each knows how many records come before it. */
    public boolean needsSlicesInOrder() {
        return plan.mapping().countsRows() || (resumePoint != null && parsed < resumePoint.records());
    }

    /** How a grown file compares with its loaded part, once it has been read. */
    public ResumePoint.Match resumption() {
        return requireNonNull(resumePoint).match();
    }

    /** The number of records in the file, those that earlier loads took included. */
    public long records() {
        return parsed;
    }

    public boolean wasLastRecordRejected() {
        return lastWasRejected;
    }

    /** How many of a window's first records an earlier load has taken. */
    int alreadyLoadedIn(Records window, long recordsBefore) {
        return resumePoint == null || recordsBefore >= resumePoint.records()
                ? 0
                : resumePoint.loadedIn(window, recordsBefore, file.linesSkipped() + lines, plan, file);
    }

    FileFacts facts() {
        return facts;
    }

    int roomToKeep() {
        return roomToKeep;
    }

    /** The records that this load has to answer for. */
    private long taken() {
        return parsed - passedOver;
    }

    private @Nullable LoadError nameError() {
        return taken() > 0 && fatalError == null ? names.error(taken() > rejected) : null;
    }
}
