package dev.penstock.service.pipes;

import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.FileRecords;
import dev.penstock.store.tables.TableStore;
import java.util.List;
import java.util.Map;

/** What a pipe and its table know of some files, by location. */
public record KnownFiles(ReadyPipe pipe, Map<String, LoadedFile> loaded, Map<String, SetAside> setAside) {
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
        FileRecords records = store.recordsOf(pipe.name(), pipe.table(), locations);
        return new KnownFiles(pipe, records.loaded(), records.setAside());
    }

    public Standing standing(String location, String etag) {
        SetAside aside = setAside.get(location);
        if (aside == null) {
            LoadedFile has = loaded.get(location);
            return has == null ? Standing.NEW : has.version().etag().equals(etag) ? Standing.SETTLED : Standing.OWED;
        }
        if (!aside.isOf(etag, pipe.source())) {
            return Standing.OWED;
        }
        return switch (aside.reason()) {
            case OLDER -> pipe.definition().backfill() ? Standing.OWED : Standing.OLDER;
            case HELD -> pipe.definition().onFileChange() == Pipe.OnFileChange.HOLD ? Standing.SETTLED : Standing.OWED;
            case SKIPPED, FAILED, UNREADABLE, RELOAD_FAILED -> Standing.SETTLED;
        };
    }
}
