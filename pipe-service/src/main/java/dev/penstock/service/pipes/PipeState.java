package dev.penstock.service.pipes;

/** Whether a pipe is getting on. A stopped one needs a statement; a stalled one goes on by itself once it can. */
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
    /** A file keeps being there when the process dies. */
    STALLED_INTERNAL_ERROR;

    public boolean isHeldUp() {
        return this != RUNNING && this != PAUSED;
    }
}
