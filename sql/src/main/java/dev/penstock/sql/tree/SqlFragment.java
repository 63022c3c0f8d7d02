package dev.penstock.sql.tree;

/** A part of a statement that is stored as it was written, such as a task's body, and where it starts. */
public record SqlFragment(String text, Position start) {
    /** Omits the text, which may contain a secret. */
    @Override
    public String toString() {
        return "SqlFragment[...]";
    }
}
