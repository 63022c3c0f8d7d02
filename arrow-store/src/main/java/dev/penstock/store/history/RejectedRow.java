package dev.penstock.store.history;

/**
 * A row that did not load.
 *
 * @param rowNumber among the file's records, from 1; 0 for a fault of the whole file
 * @param startLine where the record starts, which may be above its fault
 */
public record RejectedRow(LoadError error, long rowNumber, long startLine, String rawText) {
    public static RejectedRow ofFile(LoadError error) {
        return new RejectedRow(error, 0, error.line(), "");
    }

    public RejectedRow movedDown(long rows, long lines) {
        return new RejectedRow(error.movedDown(lines), rowNumber + rows, startLine + lines, rawText);
    }
}
