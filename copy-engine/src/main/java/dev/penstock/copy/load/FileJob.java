package dev.penstock.copy.load;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.rows.FileTally;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.copy.scan.SummedFile;
import dev.penstock.expressions.text.BadFile;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.commit.FileRecords;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.queue.SetAsideFiles;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One file of a load: what was known of it before it was read, and in the end its outcome. */
final class FileJob {

    final LoadRequest.File file;
    final long loadId;
    final @Nullable LoadedFile seen;

    /** The same, unless this load may disregard it. */
    final @Nullable LoadedFile counted;

    final SetAsideFiles.@Nullable SetAside setAside;

    /** Tells the skipped version by its ETag, if there is one to heed. */
    final @Nullable Predicate<String> skips;

    private final String url;
    private final boolean forced;

    /** The version that was compared with what is loaded, and so the only one that may be read. */
    @Nullable
    ObjectInfo pinned;

    FileOutcome.Replaces replaces;
    /** Set once for each slice of a large file, and once for a small one. */
    volatile long rowsRead;

    private String etag = "";
    private long size;
    private volatile @Nullable FileOutcome outcome;

    FileJob(LoadRequest request, int ordinal, String url, FileRecords known) {
        this.file = request.files().get(ordinal);
        this.loadId = request.lease().loadId(ordinal);
        this.url = url;
        this.forced = request.plan().force();
        this.seen = known.loaded().get(url);
        this.counted = seen != null && !forced && !file.reload() && counts(seen, request) ? seen : null;
        this.setAside = file.reload() ? null : known.setAside().get(url);
        this.skips = forced || !known.skipped().containsKey(url)
                ? null
                : version -> known.isSkipped(url, version, request.source());
        reset();
    }

    /** Forgets all that was learned from the file, so that it is admitted and read afresh. */
    void reset() {
        replaces = file.reload() ? FileOutcome.Replaces.EVERY_VERSION : FileOutcome.Replaces.NOTHING;
        pinned = null;
        etag = "";
        size = 0;
        rowsRead = 0;
        outcome = null;
    }

    /** A manual COPY may load again what an earlier table of this name held. */
    private static boolean counts(LoadedFile seen, LoadRequest request) {
        return request.pipe() != null
                || seen.generation() == request.plan().table().generation();
    }

    @Nullable
    FileOutcome outcome() {
        return outcome;
    }

    String url() {
        return url;
    }

    /** Whether the ETag from its listing alone shows that there is nothing to do. */
    boolean isSettledByListing() {
        return (counted != null && counted.version().etag().equals(file.etag()))
                || (skips != null && file.etag() != null && skips.test(file.etag()));
    }

    /** Notes which version the outcome is about. */
    void found(ObjectInfo version) {
        etag = version.etag();
        size = version.size();
    }

    /** Opens the current version; once opened, it opens that same version again. */
    ObjectStream open(MeteredSource store) throws IOException {
        ObjectStream stream = pinned == null ? store.open(file.location().key()) : store.open(pinned, 0, pinned.size());
        pinned = stream.version();
        found(pinned);
        return stream;
    }

    /** The version that was opened, read whole. */
    SummedFile inMemory(byte[] stored) {
        return SummedFile.of(requireNonNull(pinned), stored);
    }

    void end(FileOutcome result) {
        outcome = result;
    }

    /** Ends a file that was parsed. */
    void end(FileTally tally, List<RejectedRow> rejected, long checksum) {
        rowsRead = tally.counts().parsed();
        Load load = new Load(
                loadId,
                url(),
                tally.status(),
                new FileVersion(size, checksum, etag),
                tally.counts(),
                tally.errorLimit(),
                tally.error(),
                tally.notes(),
                file.arrived(),
                rejected);
        end(
                load.status().addsRows()
                        ? new FileOutcome.Loaded(load, seen, replaces, forced)
                        : new FileOutcome.NotLoaded(load));
    }

    void endUnread(LoadStatus status, LoadError reason) {
        end(new FileOutcome.NotLoaded(new Load(
                loadId, url(), status, new FileVersion(size, 0, etag), RowCounts.NONE, reason, "", file.arrived())));
    }

    /** Ends a file whose reading failed, according to whose fault that is. */
    void end(IOException failure) {
        String reason = String.valueOf(failure.getMessage());
        if (failure instanceof BadFile bad) {
            endUnread(LoadStatus.LOAD_FAILED, bad.error());
        } else if (failure instanceof ObjectStoreException.Unreadable) {
            endUnread(LoadStatus.LOAD_FAILED, LoadError.ofAccess(reason));
        } else if (!(failure instanceof ObjectStoreException.Missing)) {
            end(FileOutcome.Postponed.afterFailure(url(), reason, file.attempts()));
        } else if (counted != null && wasAnnouncedAs(counted.version())) {
            // A late repeat of its event, after the file was loaded and then cleared away.
            end(new FileOutcome.AlreadyLoaded(url(), counted, counted.version().etag()));
        } else {
            String message = "Remote file '" + url() + "' was not found. "
                    + (file.etag() == null
                            ? "It was deleted before its turn, and loads if it comes back."
                            : "Check its name with LIST.");
            endUnread(LoadStatus.MISSING, LoadError.ofMissing(message));
        }
    }

    private boolean wasAnnouncedAs(FileVersion version) {
        List<String> etags = file.etag() == null ? file.announced() : List.of(file.etag());
        return etags.isEmpty() ? file.size() == version.size() : etags.stream().allMatch(version.etag()::equals);
    }
}
