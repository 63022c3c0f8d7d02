package dev.penstock.copy.format;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a load wants of each record. */
public final class RecordShape {
    /**
     * One value of a record.
     *
     * @param name of the column that it goes to
     * @param label how errors name it
     * @param text whether an empty string is a value of its type
     */
    public record Field(String name, String label, boolean text) {}

    private static final int LONGEST_NAME = 1024;

    private final List<Field> fields;
    private final boolean wholeRow;
    private final int rowWidth;
    private final Map<String, Integer> indexes = new HashMap<>();

    public RecordShape(List<Field> fields, boolean wholeRow, int rowWidth) {
        this.fields = List.copyOf(fields);
        this.wholeRow = wholeRow;
        this.rowWidth = rowWidth;
        for (int i = 0; i < fields.size(); i++) {
            indexes.putIfAbsent(comparable(fields.get(i).name()), i);
        }
    }

    /** By position. */
    public List<Field> fields() {
        return fields;
    }

    /** Whether the fields are all of the table's columns in order, so that a record should have no others. */
    public boolean wholeRow() {
        return wholeRow;
    }

    /** How many columns each record fills. */
    public int rowWidth() {
        return rowWidth;
    }

    /** The field that a header's name stands for, or -1. */
    public int indexOf(String name) {
        return name.length() > LONGEST_NAME ? -1 : indexes.getOrDefault(comparable(name), -1);
    }

    /** People write "Start Time" above a column that SQL calls START_TIME. */
    private static String comparable(String name) {
        return name.replace('\u00A0', ' ').strip().replace(' ', '_').toUpperCase(Locale.ROOT);
    }
}
