package dev.penstock.store.history;

/** The status of a file, in the load history or in a queue. */
public enum LoadStatus {
    QUEUED,
    LOADING,
    LOADED,
    PARTIALLY_LOADED,
    LOAD_FAILED,
    /** New content under the name of a loaded file, which its pipe was not told what to do with. */
    HELD,
    /** Loaded once; a later version of the file has taken the place of its rows. */
    REPLACED,
    /** Not read, because of ALTER PIPE SKIP or because its pipe no longer covers it. */
    SKIPPED,
    MISSING;

    public boolean addsRows() {
        return this == LOADED || this == PARTIALLY_LOADED;
    }
}
