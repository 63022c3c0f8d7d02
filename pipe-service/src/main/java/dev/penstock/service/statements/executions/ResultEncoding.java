package dev.penstock.service.statements.executions;

import dev.penstock.query.rows.ResultBatches;
import java.io.IOException;

/** A format in which a result is spooled until its client fetches it, such as JSON or Arrow. */
public interface ResultEncoding {
    /** Writes the whole result, as at least one chunk. */
    void write(ResultBatches rows, SpooledResult.Writer spool) throws IOException;
}
