package dev.penstock.copy.format;

import java.util.List;

/** Identifies the part of a record that a field is read from. */
public sealed interface Selector {
    /** A field of a delimited record, by zero-based index. */
    record Position(int index) implements Selector {}

    /** A path into a document; with no steps, the whole document. Keys are case-sensitive. */
    record Path(List<Step> steps) implements Selector {
        public static final Path WHOLE = new Path(List.of());
    }

    /** A top-level key, or a header's name. Names match by a {@link NameRule} unless case counts. */
    record Named(String name, boolean caseSensitive) implements Selector {}

    /** A column of a COPY's FLATTEN, or with steps, a path into its VALUE. */
    record Flattened(Column column, List<Step> steps) implements Selector {
        public enum Column {
            VALUE,
            KEY,
            INDEX,
            SEQ
        }
    }

    sealed interface Step {}

    record Key(String name) implements Step {}

    record Index(int index) implements Step {}
}
