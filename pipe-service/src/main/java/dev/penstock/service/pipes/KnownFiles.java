package dev.penstock.service.pipes;

import dev.penstock.store.commit.FileRecords;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.util.List;

/** What a pipe and its table know of some files. */
public record KnownFiles(ReadyPipe pipe, FileRecords records) {
    /** How a version of a file stands with a pipe, as far as its ETag tells. */
    public enum Standing {
        /** Nothing is known under its name. */
        NEW,
        /** It needs a look: it has changed, or what held it back no longer does. */
        OWED,
        /** It was there before the pipe, and waits to be asked for. */
        OLDER,
        /** Loaded, failed, held or skipped. */
        SETTLED
    }

    public static KnownFiles lookUp(TableStore store, ReadyPipe pipe, List<String> locations) {
        return new KnownFiles(pipe, store.recordsOf(pipe.name(), pipe.table(), locations));
    }

    public Standing standing(String location, String etag) {
        if (records.isSkipped(location, etag, pipe.source())) {
            return Standing.SETTLED;
        }
        SetAside aside = records.setAside().get(location);
        if (aside == null) {
            boolean known =
                    records.loaded().containsKey(location) || records.skipped().containsKey(location);
            return records.isLoaded(location, etag) ? Standing.SETTLED : known ? Standing.OWED : Standing.NEW;
        }
        boolean same = aside.etag().equals(etag);
        return switch (aside.reason()) {
            case OLDER ->
                !pipe.definition().backfill() && pipe.source().isSameOrCopy(aside.etag(), etag)
                        ? Standing.OLDER
                        : Standing.OWED;
            case HELD ->
                same && pipe.definition().onFileChange() == Pipe.OnFileChange.HOLD ? Standing.SETTLED : Standing.OWED;
            case FAILED, UNREADABLE, RELOAD_FAILED -> same ? Standing.SETTLED : Standing.OWED;
            case OF_ANOTHER_TABLE -> Standing.OWED;
        };
    }
}
