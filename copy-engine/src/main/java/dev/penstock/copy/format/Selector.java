package dev.penstock.copy.format;

import java.util.List;

/** Which part of a record a field is. */
public sealed interface Selector {
    /** A delimited record's field, from 0. */
    record Position(int index) implements Selector {}

    /** A place in a document, or with no steps, the whole of it. Keys are case-sensitive. */
    record Path(List<Step> steps) implements Selector {
        public static final Path WHOLE = new Path(List.of());
    }

    /** A top-level key, or a header's name. Names match by a {@link NameRule} unless case counts. */
    record Named(String name, boolean caseSensitive) implements Selector {}

    sealed interface Step {}

    record Key(String name) implements Step {}

    record Index(int index) implements Step {}
}
