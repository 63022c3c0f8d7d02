package dev.penstock.service.statements.session;

import dev.penstock.query.rows.Rows;
import java.util.List;

/**
 * What every statement gives.
 *
 * @param notices things that the user should know, though the statement worked
 */
public record Result(Rows rows, List<String> notices) implements AutoCloseable {
    public static Result status(String message, List<String> notices) {
        return new Result(new ResultTable<String>().text("status", text -> text).of(List.of(message)), notices);
    }

    @Override
    public void close() {
        rows.close();
    }
}
