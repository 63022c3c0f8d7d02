package dev.penstock.sql.parser;

import dev.penstock.sql.tree.Position;

/** The text of one statement of a script, without its semicolon, and where in the script it starts. */
public record StatementSource(String text, Position start) {
    /** Where in the script a place in this text is. */
    public Position inScript(Position place) {
        return new Position(
                start.line() + place.line() - 1,
                place.line() == 1 ? start.column() + place.column() - 1 : place.column());
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return "Statement at " + start;
    }
}
