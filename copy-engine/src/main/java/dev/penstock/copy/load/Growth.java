package dev.penstock.copy.load;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.rows.ResumePoint;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.store.files.EarlierRows;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Resumes a file that has grown, and decides what its new records mean for the rows that it gave before. */
record Growth(CopyPlan plan, EarlierRows earlierRows) {
    private static final String FIX_FOR_PIPE = " ALTER PIPE can RELOAD it, which brings back all its rows, or SKIP it.";
    private static final String FIX_FOR_COPY =
            " DELETE its rows by their METADATA$FILENAME, and COPY it with FORCE = TRUE.";

    /** Opens as many of a file's first bytes as are asked for. */
    interface Start {
        ChecksummedFile open(long bytes) throws IOException;
    }

    /** Where a reading of the job's file in this format is to resume, or null if it is to take every record. */
    @Nullable
    ResumePoint resumePoint(FileJob job, Format format, Start start, SliceBuffer.Source buffers) throws IOException {
        LoadedFile earlier = job.resumes;
        if (earlier == null) {
            return null;
        }
        try (ChecksummedFile loadedPart = start.open(earlier.version().size())) {
            return ResumePoint.after(earlier.progress().records(), plan, format, loadedPart, buffers);
        }
    }

    /**
     * Whether the rows of a finished reading stand. If not, the job has been held, or has been set to read its file again
     * from the start.
     */
    boolean accepts(FileJob job, FileCounts reading) {
        LoadedFile earlier = job.resumes;
        if (earlier == null) {
            return true;
        }
        ResumePoint.Match match = reading.resumption();
        if (match == ResumePoint.Match.DIFFERENT) {
            if (earlierRows.areUntouched(plan.table(), earlier)) {
                job.resumes = null;
                job.replaces = FileOutcome.Replaces.LAST_VERSION;
            } else {
                hold(
                        job,
                        "The file grew, but its earlier records now read differently, and rows of it have been changed or deleted.");
            }
            return false;
        }
        long lastRowLoad = earlier.progress().lastRowLoadId();
        if (match == ResumePoint.Match.LENGTHENED
                && lastRowLoad != LoadedFile.Progress.NO_ROW
                && reading.status().addsRows()) {
            if (lastRowLoad == LoadedFile.Progress.UNKNOWN
                    || !earlierRows.isLastRowUntouched(plan.table(), lastRowLoad)) {
                hold(
                        job,
                        "The file grew inside record " + earlier.progress().records()
                                + ", whose row is no longer known to be in the table as it was loaded.");
                return false;
            }
            job.replaces = FileOutcome.Replaces.LAST_ROW;
        }
        return true;
    }

    private static void hold(FileJob job, String reason) {
        job.endUnread(
                LoadStatus.HELD,
                LoadError.ofEarlierRows(reason + (job.records.pipe() == null ? FIX_FOR_COPY : FIX_FOR_PIPE)));
    }
}
