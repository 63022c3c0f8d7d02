package dev.penstock.service.api.wire;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.Result;
import java.util.List;

/**
 * A statement's result as a client shows it: boxed rows, whether they were parsed from a reply or computed in this
 * process.
 */
public record ClientResult(Rows rows, List<String> notices) implements AutoCloseable {
    public static ClientResult of(Result result) {
        return new ClientResult(result.batches().rows(), result.notices());
    }

    @Override
    public void close() {
        rows.close();
    }
}
