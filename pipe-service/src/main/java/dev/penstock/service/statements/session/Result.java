package dev.penstock.service.statements.session;

import dev.penstock.query.rows.ResultBatches;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of a statement: its rows, as column batches, and its notices.
 *
 * @param notices warnings for the user about a statement that succeeded
 */
public record Result(ResultBatches batches, List<String> notices) implements AutoCloseable {
    /** Snowflake's status message for a statement that has nothing else to report. */
    public static final String DONE = "Statement executed successfully.";

    /** A result without notices. */
    public static Result of(ResultBatches batches) {
        return new Result(batches, List.of());
    }

    public static Result status(String message, List<String> notices) {
        return new Result(new ResultTable<String>().text("status", text -> text).of(List.of(message)), notices);
    }

    public Result withNotices(List<String> more) {
        return new Result(
                batches, Stream.concat(more.stream(), notices.stream()).toList());
    }

    @Override
    public void close() {
        batches.close();
    }
}
