package dev.penstock.copy.load;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.history.RowCounts;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one file in a load: what the catalog knew of it beforehand, and in the end its outcome. */
final class FileJob {

    final LoadRequest.File file;
    final long loadId;

    /** What any table of this name had loaded of the file before it was read. The commit checks that this still holds. */
    final @Nullable LoadedFile seen;

    /** Those of the catalog's records that bind this load. */
    final FileRecords records;

    private final Table table;
    private final String url;
    private final boolean forced;

    /** The version that was compared with what is loaded, and so the only one that may be read. */
    @Nullable
    ObjectInfo pinned;

    /** The loaded content that the file has grown from, if only its new records are to be taken. */
    @Nullable
    LoadedFile resumes;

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
        this.table = request.plan().table();
        this.records = forced ? known.forForcedCopy() : file.reload() ? known.forReload() : known;
        reset();
    }

    /** Forgets all that was learned from the file, so that it is admitted and read afresh. */
    void reset() {
        // A COPY loads the whole of a file of which the table has only the growth, and must not double that part.
        boolean completes =
                !forced && seen != null && seen.generation() == table.generation() && records.earlierLoad(url) == null;
        replaces = file.reload()
                ? FileOutcome.Replaces.EVERY_VERSION
                : completes ? FileOutcome.Replaces.GROWTH : FileOutcome.Replaces.NOTHING;
        resumes = null;
        pinned = null;
        etag = "";
        size = 0;
        rowsRead = 0;
        outcome = null;
    }

    @Nullable
    FileOutcome outcome() {
        return outcome;
    }

    String url() {
        return url;
    }

    /** Whether the ETag from its listing is enough to show that the file needs no reading. */
    boolean isSettledByListing() {
        return file.etag() != null && !records.stateOf(url, file.etag()).needsReading();
    }

    /** Looks up the current version, which is then the only one that may be read. */
    ObjectInfo pin(MeteredSource source) throws IOException {
        if (pinned == null) {
            pinned = source.stat(file.location().key())
                    .orElseThrow(() -> new ObjectStoreException.Missing(file.location()));
            found(pinned);
        }
        return pinned;
    }

    /** Notes which version the outcome is about. */
    private void found(ObjectInfo version) {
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

    /** The version that was opened, or its start, from bytes that have been read. */
    ChecksummedFile inMemory(byte[] stored) {
        ObjectInfo version = requireNonNull(pinned);
        return ChecksummedFile.of(
                new ObjectInfo(version.key(), stored.length, version.etag(), version.modified()), stored);
    }

    void end(FileOutcome result) {
        outcome = result;
    }

    /** Ends a file that was parsed. */
    void end(FileCounts counts, List<RejectedRow> rejected, Checksum checksum) {
        rowsRead = counts.counts().parsed();
        Load load = new Load(
                loadId,
                url(),
                counts.status(),
                new FileVersion(size, checksum, etag),
                counts.counts(),
                counts.errorLimit(),
                counts.error(),
                counts.notes(),
                file.arrived(),
                rejected);
        end(
                load.status().addsRows()
                        ? new FileOutcome.Loaded(load, seen, replaces, progressAfter(counts), forced)
                        : new FileOutcome.NotLoaded(load));
    }

    void endUnread(LoadStatus status, LoadError reason) {
        end(new FileOutcome.NotLoaded(new Load(
                loadId, url(), status, FileVersion.unread(size, etag), RowCounts.NONE, reason, "", file.arrived())));
    }

    /**
     * Ends a file whose reading failed: as failed if the file is at fault, as missing if it is gone, and otherwise as
     * postponed.
     */
    void end(IOException failure) {
        String reason = String.valueOf(failure.getMessage());
        LoadedFile earlier = records.earlierLoad(url);
        if (failure instanceof BadFileException bad) {
            endUnread(LoadStatus.LOAD_FAILED, bad.error());
        } else if (failure instanceof ObjectStoreException.Unreadable) {
            endUnread(LoadStatus.LOAD_FAILED, LoadError.ofAccess(reason));
        } else if (!(failure instanceof ObjectStoreException.Missing)) {
            end(FileOutcome.Postponed.afterFailure(url(), reason, file.attempts()));
        } else if (earlier != null && wasAnnouncedAs(earlier.version())) {
            // A late repeat of its event, after the file was loaded and then cleared away.
            end(new FileOutcome.AlreadyLoaded(url(), earlier, earlier.version().etag()));
        } else {
            String message = "Remote file '" + url() + "' was not found. "
                    + (file.etag() == null
                            ? "It was deleted before its turn, and loads if it comes back."
                            : "Check its name with LIST.");
            endUnread(LoadStatus.MISSING, LoadError.ofMissing(message));
        }
    }

    private LoadedFile.Progress progressAfter(FileCounts counts) {
        long lastRowLoad =
                counts.counts().parsed() == 0 || counts.wasLastRecordRejected() ? LoadedFile.Progress.NO_ROW : loadId;
        if (resumes == null) {
            return new LoadedFile.Progress(loadId, counts.records(), lastRowLoad, true);
        }
        LoadedFile.Progress before = resumes.progress();
        return new LoadedFile.Progress(
                before.firstLoadId(),
                counts.records(),
                counts.counts().parsed() == 0 ? before.lastRowLoadId() : lastRowLoad,
                resumes.isHeldBy(table) || before.records() == 0);
    }

    private boolean wasAnnouncedAs(FileVersion version) {
        List<String> etags = file.etag() == null ? file.announced() : List.of(file.etag());
        return etags.isEmpty() ? file.size() == version.size() : etags.stream().allMatch(version.etag()::equals);
    }
}
