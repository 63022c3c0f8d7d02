package dev.penstock.copy.format;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The projection of a load: the fields that it wants from each record, and their types. */
public final class RecordShape {
    /** How the statement chose the fields, which decides how many a record should have. */
    public enum Kind {
        /** All of the table's columns, in order. A record should have no other fields. */
        WHOLE_ROW,
        /** The columns in the statement's column list, by position. */
        LISTED,
        /** The fields that the SELECT of a COPY uses. A record may have others too. */
        PICKED,
        /** The fields that a query on a stage uses. Any field count is accepted, so that a bad file can be examined. */
        QUERIED,
        /** Every field of the record, as for {@code SELECT *}. An extra field is an error, since it would be lost. */
        EVERY_FIELD,
        /** Fields matched by name. A file should have at least one of them. */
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
            return type instanceof ColumnType.Date || TypeRules.isTimestamp(type);
        }
    }

    private static final int MAX_NAME_LENGTH = 1024;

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

    /** The number of table columns that each record fills. */
    public int rowWidth() {
        return rowWidth;
    }

    /** The index of the field that a header's name matches, case-insensitively, or -1. */
    public int indexOf(String name) {
        return name.length() > MAX_NAME_LENGTH ? -1 : indexes.getOrDefault(nameRule.normalize(name), -1);
    }

    public NameRule nameRule() {
        return nameRule;
    }

    /** Whether a name is nothing but blanks, and so can name no column. */
    public static boolean isBlank(String name) {
        return name.replace('\u00A0', ' ').isBlank();
    }
}
