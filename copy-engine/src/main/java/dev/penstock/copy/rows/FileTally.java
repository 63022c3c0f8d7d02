package dev.penstock.copy.rows;

import dev.penstock.copy.format.Slices;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up the slices of one file, in order, and judges it by ON_ERROR. */
public final class FileTally {
    /** Once a file has failed, its errors are counted only this far. */
    private static final int MOST_ERRORS_COUNTED = 10_000;

    private final ErrorPolicy policy;
    private final Slices file;
    private final DayOrders dayOrders;
    private long parsed;
    private long rejected;
    private long lines;
    private long emptyLines;
    private @Nullable LoadError firstError;
    private @Nullable LoadError fatalError;

    public FileTally(CopyPlan plan, Slices file) {
        this.policy = plan.onError();
        this.file = file;
        this.dayOrders = new DayOrders(file, plan.shape());
    }

    public DayOrders dayOrders() {
        return dayOrders;
    }

    public void add(SliceTally slice) {
        long linesAbove = file.linesSkipped() + lines;
        if (firstError == null && slice.firstError != null) {
            firstError = slice.firstError.movedDown(linesAbove);
        }
        if (fatalError == null && slice.fatalError != null) {
            fatalError = slice.fatalError.movedDown(linesAbove);
        }
        parsed += slice.parsed;
        rejected += slice.rejected;
        lines += slice.lines;
        emptyLines += slice.emptyLines;
    }

    /** Whether the file has failed, whatever its remaining slices hold. */
    public boolean isHopeless() {
        return fatalError != null || policy.isHopeless(rejected);
    }

    public boolean isWorthReadingOn() {
        return !isHopeless()
                || (fatalError == null
                        && rejected < MOST_ERRORS_COUNTED
                        && !(policy instanceof ErrorPolicy.AbortStatement));
    }

    public LoadStatus status() {
        if (rejected == 0) {
            return LoadStatus.LOADED;
        }
        boolean failed = isHopeless() || rejected == parsed || rejected >= policy.limit(parsed);
        return failed ? LoadStatus.LOAD_FAILED : LoadStatus.PARTIALLY_LOADED;
    }

    public RowCounts counts() {
        return new RowCounts(parsed, status().addsRows() ? parsed - rejected : 0, rejected);
    }

    /** The first error, unless the file would have survived that one and failed of another. */
    public @Nullable LoadError error() {
        LoadError error = fatalError == null || policy.isHopeless(1) ? firstError : fatalError;
        // A header whose names are not the table's shows only as a value that does not convert.
        return error != null && error.line() == 1 && error.column() != null
                ? error.withAdvice("If this line is a header, set SKIP_HEADER = 1.")
                : error;
    }

    public String notes() {
        List<String> notes = new ArrayList<>(file.notes());
        notes.addAll(dayOrders.notes());
        if (emptyLines > 0) {
            notes.add("Skipped " + emptyLines + (emptyLines == 1 ? " empty row." : " empty rows."));
        }
        return String.join(" ", notes);
    }
}
