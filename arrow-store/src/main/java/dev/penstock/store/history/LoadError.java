package dev.penstock.store.history;

import org.jspecify.annotations.Nullable;

/**
 * Why a row or a file did not load.
 *
 * @param line from 1, counting the header; 0 where the fault has no place in the file
 * @param character where in its line the value starts, from 1
 * @param column as Snowflake spells it, such as {@code "TRIPS"["ID":1]}
 */
public record LoadError(
        String message,
        String code,
        String sqlState,
        long line,
        long character,
        @Nullable String column) {
    private static final String ACCESS_CODE = "100089";
    private static final String EARLIER_ROWS_CODE = "100090";

    public static LoadError ofFile(String message) {
        return new LoadError(message, "100000", "22000", 0, 0, null);
    }

    /** The file could not be opened, so nothing is known of its content. */
    public static LoadError ofAccess(String message) {
        return new LoadError(message, ACCESS_CODE, "42501", 0, 0, null);
    }

    /** The file itself is sound, but loading it would double its earlier rows or undo a change to them. */
    public static LoadError ofEarlierRows(String message) {
        return new LoadError(message, EARLIER_ROWS_CODE, "22000", 0, 0, null);
    }

    public static LoadError ofMissing(String message) {
        return new LoadError(message, "091016", "22000", 0, 0, null);
    }

    public boolean isOfAccess() {
        return code.equals(ACCESS_CODE);
    }

    public boolean isOfEarlierRows() {
        return code.equals(EARLIER_ROWS_CODE);
    }

    public LoadError movedDown(long lines) {
        return line == 0 ? this : new LoadError(message, code, sqlState, line + lines, character, column);
    }

    public LoadError withAdvice(String sentence) {
        return new LoadError(message + " " + sentence, code, sqlState, line, character, column);
    }

    /** The message with its line and column, on one line. */
    public String describe() {
        return line == 0 ? message : "Line " + line + (column == null ? "" : ", column " + column) + ": " + message;
    }
}
