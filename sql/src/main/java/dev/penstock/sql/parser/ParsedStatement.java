package dev.penstock.sql.parser;

import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Statement;

/** One parsed statement of a script, with its start position and its source text (without the semicolon). */
public record ParsedStatement(Statement statement, Position position, String text) {
    /** Omits the source text, which may contain a secret. */
    @Override
    public String toString() {
        return statement.getClass().getSimpleName() + " at " + position;
    }
}
