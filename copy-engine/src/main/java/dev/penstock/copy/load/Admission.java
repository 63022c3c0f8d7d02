package dev.penstock.copy.load;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.files.EarlierRows;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.FileState;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.queue.SetAsideFiles;
import java.io.IOException;
import java.util.List;

/**
 * Decides whether a load reads a file, and what that does to the file's earlier rows. {@link FileRecords} settles all that
 * an ETag can; this compares the content where that is not enough.
 */
record Admission(LoadRequest request, EarlierRows earlierRows) {
    /** True if the file is to be loaded; otherwise its job has been ended. A new file costs no request. */
    boolean admits(FileJob job, MeteredSource source) throws IOException {
        SetAsideFiles.SetAside aside = job.records.setAside().get(job.url());
        if (OverlongLocations.isShortened(job.url())) {
            if (aside != null && endsUnread(job, aside.etag())) {
                return false;
            }
            throw new BadFileException(OverlongLocations.REASON);
        }
        if (request.plan().files().test(job.file.location()) == FilePattern.Match.TOO_COSTLY) {
            throw new BadFileException(
                    "The PATTERN backtracks too long on this name to tell whether it matches. Simplify its repetitions.");
        }
        String reloadEtag = job.file.reloadEtag();
        if (reloadEtag != null
                && !request.source().isSameOrCopy(reloadEtag, job.pin(source).etag())) {
            return hold(
                    job,
                    LoadError.ofFile(
                            "The file was written again after its reload was ordered. ALTER PIPE can RELOAD this version, or SKIP it."));
        }
        if (job.records.keepsOutSomeVersion(job.url())) {
            // A listing's ETag saves a request, and so do events that all name the version that was set aside.
            String known = aside != null && job.file.announced().equals(List.of(aside.etag()))
                    ? aside.etag()
                    : job.file.etag();
            if ((known != null && endsUnread(job, known))
                    || endsUnread(job, job.pin(source).etag())) {
                return false;
            }
        }
        LoadedFile earlier = job.records.earlierLoad(job.url());
        return (earlier == null || admitsAgain(job, earlier, source)) && canReplace(job, source);
    }

    /** Ends the job if this version of its file needs no reading. */
    private static boolean endsUnread(FileJob job, String etag) {
        FileState state = job.records.stateOf(job.url(), etag);
        if (!state.needsReading()) {
            // A version that only another table of this name loaded must not pass into this table's record.
            job.end(
                    state == FileState.LOADED
                                    && requireNonNull(job.seen).version().etag().equals(etag)
                            ? new FileOutcome.AlreadyLoaded(job.url(), job.seen, etag)
                            : new FileOutcome.AlreadySetAside(job.url()));
        }
        return !state.needsReading();
    }

    private static boolean admitsAgain(FileJob job, LoadedFile earlier, MeteredSource source) throws IOException {
        ObjectInfo current = job.pin(source);
        ContentChange change =
                ContentChange.between(earlier.version(), current, ranges -> source.open(current, ranges));
        if (change == ContentChange.NONE) {
            job.end(new FileOutcome.AlreadyLoaded(job.url(), earlier, current.etag()));
            return false;
        }
        if (change == ContentChange.GREW) {
            job.resumes = earlier;
        } else if (job.records.onFileChange() == Pipe.OnFileChange.REPLACE) {
            job.replaces = FileOutcome.Replaces.EVERY_VERSION;
        } else if (job.records.onFileChange() == Pipe.OnFileChange.HOLD) {
            return hold(
                    job,
                    LoadError.ofFile(
                            "A file of this name was loaded before, with other content. ALTER PIPE can RELOAD it in place of the old rows,"
                                    + " SKIP it, or SET ON_FILE_CHANGE to REPLACE or APPEND; COPY INTO adds its rows."));
        }
        return true;
    }

    private boolean canReplace(FileJob job, MeteredSource source) throws IOException {
        if (job.replaces != FileOutcome.Replaces.EVERY_VERSION
                || job.seen == null
                || !earlierRows.mayBeUntraceable(request.plan().table(), job.seen)) {
            return true;
        }
        job.pin(source);
        return hold(
                job,
                LoadError.ofEarlierRows(
                        "Its earlier rows cannot be replaced. The table was emptied or replaced since, then filled by a query, so it may"
                                + " hold them with no record of their file. DELETE them and load it with COPY INTO, or SKIP it."));
    }

    private static boolean hold(FileJob job, LoadError reason) {
        job.endUnread(LoadStatus.HELD, reason);
        return false;
    }
}
