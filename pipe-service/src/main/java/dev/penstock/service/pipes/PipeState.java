package dev.penstock.service.pipes;

/**
 * A pipe's execution state. A stopped pipe needs a statement to fix it; a stalled one goes on by itself once it can.
 */
public enum PipeState {
    RUNNING,
    PAUSED,
    /** The data folder was opened for statements alone. */
    STOPPED_NO_DAEMON,
    STOPPED_MISSING_TABLE,
    STOPPED_STAGE_DROPPED,
    STALLED_COMPILATION_ERROR,
    /** Its files cannot be listed or read. */
    STALLED_STAGE_ERROR,
    /** Segments or the catalog cannot be written. */
    STALLED_EXECUTION_ERROR,
    STALLED_DISK_SHORT,
    /** The process has crashed several times while loading one of its files. */
    STALLED_INTERNAL_ERROR;

    public boolean isHeldUp() {
        return this != RUNNING && this != PAUSED;
    }
}
