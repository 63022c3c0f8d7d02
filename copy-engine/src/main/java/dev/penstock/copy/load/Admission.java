package dev.penstock.copy.load;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.expressions.text.BadFile;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.queue.SetAsideFiles;
import java.io.IOException;
import java.util.List;

/** Decides whether a file is to be read, by comparing it with what its table has loaded and its pipe has set aside. */
final class Admission {
    private enum Change {
        NONE,
        GREW,
        OTHER
    }

    private final LoadRequest request;

    Admission(LoadRequest request) {
        this.request = request;
    }

    /** True if the file is to be loaded; otherwise its job has been ended. A new file costs no request. */
    boolean admits(FileJob job, MeteredSource source) throws IOException {
        if (OverlongLocations.isShortened(job.url())) {
            if (job.setAside != null && stillStands(job.setAside.reason())) {
                return skip(job, new FileOutcome.AlreadySetAside(job.url()));
            }
            throw new BadFile(OverlongLocations.REASON);
        }
        if (request.plan().files().test(job.file.location()) == FilePattern.Match.TOO_COSTLY) {
            throw new BadFile(
                    "The PATTERN backtracks too long on this name to tell whether it matches. Simplify its repetitions.");
        }
        String reloadEtag = job.file.reloadEtag();
        if (reloadEtag != null
                && !request.source().isSameOrCopy(reloadEtag, pin(job, source).etag())) {
            job.endUnread(
                    LoadStatus.HELD,
                    LoadError.ofFile("The file was written again after its reload was ordered."
                            + " ALTER PIPE can RELOAD this version, or SKIP it."));
            return false;
        }
        LoadedFile seen = job.counted;
        boolean troubled = job.setAside != null && stillStands(job.setAside.reason());
        if (seen == null && !troubled && job.skips == null) {
            return true;
        }
        if (seen != null && seen.version().etag().equals(job.file.etag())) {
            return skip(
                    job,
                    new FileOutcome.AlreadyLoaded(
                            job.url(), seen, seen.version().etag()));
        }
        if (job.isSettledByListing() || (troubled && isOnlyAnnouncedAs(job, requireNonNull(job.setAside)))) {
            return skip(job, new FileOutcome.AlreadySetAside(job.url()));
        }
        ObjectInfo current = pin(job, source);
        if ((job.skips != null && job.skips.test(current.etag()))
                || (troubled && requireNonNull(job.setAside).etag().equals(current.etag()))) {
            return skip(job, new FileOutcome.AlreadySetAside(job.url()));
        }
        return seen == null || admitsAgain(job, seen, current, source);
    }

    private static boolean isOnlyAnnouncedAs(FileJob job, SetAsideFiles.SetAside version) {
        return job.file.announced().equals(List.of(version.etag()));
    }

    /** Looks up the current version, which is then the only one that may be read. */
    private static ObjectInfo pin(FileJob job, MeteredSource source) throws IOException {
        if (job.pinned != null) {
            return job.pinned;
        }
        Location location = job.file.location();
        ObjectInfo current = source.stat(location.key()).orElseThrow(() -> new ObjectStoreException.Missing(location));
        job.pinned = current;
        job.found(current);
        return current;
    }

    private boolean stillStands(SetAsideFiles.Reason reason) {
        return switch (reason) {
            case OLDER, UNREADABLE, OF_ANOTHER_TABLE -> false;
            case FAILED, RELOAD_FAILED -> true;
            case HELD -> onFileChange() == Pipe.OnFileChange.HOLD;
        };
    }

    private Pipe.OnFileChange onFileChange() {
        return request.pipe() == null
                ? Pipe.OnFileChange.APPEND
                : request.pipe().onFileChange();
    }

    private boolean admitsAgain(FileJob job, LoadedFile seen, ObjectInfo current, MeteredSource source)
            throws IOException {
        Change change = compare(seen.version(), current, source);
        if (change == Change.NONE) {
            return skip(job, new FileOutcome.AlreadyLoaded(job.url(), seen, current.etag()));
        }
        Pipe.OnFileChange policy = onFileChange();
        if (change == Change.GREW) {
            job.replaces = FileOutcome.Replaces.LAST_VERSION;
        } else if (policy == Pipe.OnFileChange.REPLACE) {
            job.replaces = FileOutcome.Replaces.EVERY_VERSION;
        } else if (policy == Pipe.OnFileChange.HOLD) {
            job.endUnread(
                    LoadStatus.HELD,
                    LoadError.ofFile(
                            "A file of this name was loaded before, with other content. ALTER PIPE can RELOAD it in place of the old rows,"
                                    + " SKIP it, or SET ON_FILE_CHANGE to REPLACE or APPEND; COPY INTO adds its rows."));
            return false;
        }
        return true;
    }

    private static Change compare(FileVersion loaded, ObjectInfo current, MeteredSource source) throws IOException {
        if (current.etag().equals(loaded.etag())) {
            return Change.NONE;
        }
        if (current.size() < loaded.size()) {
            return Change.OTHER;
        }
        try (ObjectStream start = source.open(current, 0, loaded.size())) {
            if (new ContentChecksum(start).finish() != loaded.checksum()) {
                return Change.OTHER;
            }
        }
        return current.size() == loaded.size() ? Change.NONE : Change.GREW;
    }

    private static boolean skip(FileJob job, FileOutcome outcome) {
        job.end(outcome);
        return false;
    }
}
