package dev.penstock.store.history;

import dev.penstock.store.definitions.Table;

/** The content of a file that was last loaded into a table of some name, and into which generation of that table. */
public record LoadedFile(long loadId, long generation, FileVersion version, Progress progress) {
    /**
     * How far the file has been read, so that a load can resume there if it grows.
     *
     * @param firstLoadId the load that read the file from its start
     * @param records how many that load and those which resumed it have taken, rejected ones too
     * @param lastRowLoadId the load whose last row came from the last record, or {@link #NO_ROW} or {@link #UNKNOWN}
     * @param isWhole false if the generation got only the records by which the file grew
     */
    public record Progress(long firstLoadId, long records, long lastRowLoadId, boolean isWhole) {
        /** The last record was rejected, or the file has none. */
        public static final long NO_ROW = 0;

        /** The file was loaded by a release that did not record this. */
        public static final long UNKNOWN = -1;
    }

    /** Whether the table, as it is now, was given all of this content. It is false after a TRUNCATE or a replacement. */
    public boolean isHeldBy(Table table) {
        return generation == table.generation() && progress.isWhole();
    }

    /** Whichever of the two was loaded last. */
    public LoadedFile later(LoadedFile other) {
        return other.loadId > loadId ? other : this;
    }

    public LoadedFile withEtag(String etag) {
        return new LoadedFile(loadId, generation, new FileVersion(version.size(), version.checksum(), etag), progress);
    }
}
