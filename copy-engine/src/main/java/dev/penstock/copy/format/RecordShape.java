package dev.penstock.copy.format;

import dev.penstock.store.types.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a load wants of each record. */
public final class RecordShape {
    /** How the fields came to be wanted, which says what a record should hold. */
    public enum Kind {
        /** They are all of the table's columns, in order, so a record should have no others. */
        WHOLE_ROW,
        /** They are listed columns, by position. */
        LISTED,
        /** The SELECT of a COPY picks them, so a record may hold others too. */
        PICKED,
        /** A query on a stage picks them. It is how a bad file is examined, so any number of fields will do. */
        QUERIED,
        /** They stand for all that a record has, as under {@code SELECT *}, so a further one would be lost. */
        EVERY_FIELD,
        /** They are found by name, and a file should have at least one of them. */
        NAMED
    }

    /**
     * One value of a record. Two fields may select the same part, or one a part of the other's.
     *
     * @param name of the column that it goes to
     * @param label how errors name it
     * @param type what it will be converted to; a VARIANT, OBJECT or ARRAY takes JSON, and any other a scalar's text
     */
    public record Field(Selector selector, String name, String label, ColumnType type) {
        /** Whether an empty string is a value of its type. */
        public boolean text() {
            return type instanceof ColumnType.Text;
        }

        public boolean isNumber() {
            return type instanceof ColumnType.Whole
                    || type instanceof ColumnType.Decimal
                    || type instanceof ColumnType.Real;
        }

        /** Whether its type has a date. */
        public boolean isDated() {
            return type instanceof ColumnType.Date || type instanceof ColumnType.Timestamp;
        }
    }

    private static final int LONGEST_NAME = 1024;

    private final List<Field> fields;
    private final Kind kind;
    private final int rowWidth;
    private final NameRule nameRule;
    private final Map<String, Integer> indexes = new HashMap<>();

    public RecordShape(List<Field> fields, Kind kind, int rowWidth, NameRule nameRule) {
        this.nameRule = nameRule;
        this.fields = List.copyOf(fields);
        this.kind = kind;
        this.rowWidth = rowWidth;
        for (int i = 0; i < fields.size(); i++) {
            indexes.putIfAbsent(nameRule.normalize(fields.get(i).name()), i);
        }
    }

    public List<Field> fields() {
        return fields;
    }

    public Kind kind() {
        return kind;
    }

    public boolean wholeRow() {
        return kind == Kind.WHOLE_ROW;
    }

    /** How many columns each record fills. */
    public int rowWidth() {
        return rowWidth;
    }

    /** The field that a header's name stands for, whatever its case, or -1. */
    public int indexOf(String name) {
        return name.length() > LONGEST_NAME ? -1 : indexes.getOrDefault(nameRule.normalize(name), -1);
    }

    public NameRule nameRule() {
        return nameRule;
    }

    /** Whether a name is nothing but blanks, and so can name no column. */
    public static boolean isBlank(String name) {
        return name.replace('\u00A0', ' ').isBlank();
    }
}
