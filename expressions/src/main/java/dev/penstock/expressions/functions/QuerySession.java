package dev.penstock.expressions.functions;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What functions such as CURRENT_USER can ask about the session that runs a query. */
public interface QuerySession {
    /** The value of CURRENT_TIMESTAMP throughout the query. */
    Instant queryStart();

    @Nullable
    String current(SessionFact fact);

    /** The id of an earlier statement of the session: -1 is the last, and 1 the first. */
    @Nullable
    String lastQueryId(int index);

    /** The result of SYSTEM$PIPE_STATUS for the pipe of that name. */
    String pipeStatus(String pipe);

    /** The result of SYSTEM$STREAM_HAS_DATA for the stream of that name. */
    boolean streamHasData(String stream);

    /** The result of GET_DDL. */
    String ddl(String kind, String name, boolean fullNames);
}
