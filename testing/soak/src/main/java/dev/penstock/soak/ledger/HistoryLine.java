package dev.penstock.soak.ledger;

import dev.penstock.soak.files.DataFile;
import dev.penstock.testdaemon.Row;

/** One line of {@code SHOW LOADS}. */
public record HistoryLine(int file, String status, long rows) {
    public static HistoryLine of(Row row) {
        return new HistoryLine(DataFile.idOf(row.text(0)), row.text(1), row.number(2));
    }
}
