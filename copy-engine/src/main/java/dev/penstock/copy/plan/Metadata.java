package dev.penstock.copy.plan;

import dev.penstock.store.types.ColumnType;
import java.util.Optional;
import java.util.stream.Stream;

/** The METADATA$ columns, which describe the file that a row comes from. */
public enum Metadata {
    FILENAME(ColumnType.Text.VARCHAR),
    FILE_ROW_NUMBER(ColumnType.Whole.INT),
    FILE_CONTENT_KEY(ColumnType.Text.VARCHAR),
    FILE_LAST_MODIFIED(new ColumnType.Timestamp(3, false)),
    START_SCAN_TIME(new ColumnType.Timestamp(3, true));

    @SuppressWarnings("ImmutableEnumChecker") // Every ColumnType is a record of plain values.
    private final ColumnType type;

    Metadata(ColumnType type) {
        this.type = type;
    }

    public ColumnType type() {
        return type;
    }

    public String columnName() {
        return "METADATA$" + name();
    }

    static Optional<Metadata> named(String column) {
        return Stream.of(values())
                .filter(metadata -> metadata.columnName().equals(column))
                .findFirst();
    }
}
