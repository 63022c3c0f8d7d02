package dev.penstock.sql.parser;

import dev.penstock.sql.tree.Position;

/** The text of one statement of a script, without its semicolon, and where in the script it starts. */
public record StatementSource(String text, Position start) {
    /** Converts a position in this statement's text to a position in the script. */
    public Position inScript(Position position) {
        return new Position(
                start.line() + position.line() - 1,
                position.line() == 1 ? start.column() + position.column() - 1 : position.column());
    }

    /** Omits the text, which may contain a secret. */
    @Override
    public String toString() {
        return "Statement at " + start;
    }
}
