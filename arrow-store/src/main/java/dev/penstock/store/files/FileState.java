package dev.penstock.store.files;

/** How one version of a file stands with a pipe or a COPY, as far as the catalog and its ETag tell. */
public enum FileState {
    /** Nothing is recorded under its name. */
    NEW,
    /** Something is recorded under its name, but not of this version, or what held it back no longer does. */
    CHANGED,
    /** It was there before the pipe. It loads if an event or a REFRESH asks for it, but not from a listing. */
    OLDER,
    /** It could not be opened. An event, such as that of a restore, tries it again, but a listing does not. */
    UNREADABLE,
    LOADED,
    SKIPPED,
    FAILED,
    HELD;

    /** Whether a listing that finds the file is to queue it. */
    public boolean isOwed() {
        return this == NEW || this == CHANGED;
    }

    /** Whether the file is to be opened once it is queued, or named by a COPY. */
    public boolean needsReading() {
        return isOwed() || this == OLDER || this == UNREADABLE;
    }
}
