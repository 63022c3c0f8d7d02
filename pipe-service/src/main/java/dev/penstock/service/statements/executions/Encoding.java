package dev.penstock.service.statements.executions;

import dev.penstock.query.rows.ResultBatches;
import java.io.IOException;

/** A form in which a result is kept until its client fetches it. */
public interface Encoding {
    /** Writes every row, and ends at least one chunk. */
    void write(ResultBatches rows, Spool.Writer spool) throws IOException;
}
