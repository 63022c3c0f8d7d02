package dev.penstock.sql.parser;

import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Statement;

/** A statement of a script, with where it starts and its source up to, but without, the semicolon. */
public record ParsedStatement(Statement statement, Position position, String text) {
    /** Leaves the source out, since it may hold a secret. */
    @Override
    public String toString() {
        return statement.getClass().getSimpleName() + " at " + position;
    }
}
