package dev.penstock.sql.tree;

import java.util.List;

/** The value of an {@link Option}. */
public sealed interface OptionValue {
    /** A string, a lone double-quoted token, or a bare {@code SKIP_FILE_5%}. */
    record Text(String value) implements OptionValue {
        /** Omits the value, which may be a secret. */
        @Override
        public String toString() {
            return "Text[...]";
        }
    }

    /** A bare word or a dotted name, such as {@code TRUE}, {@code CSV} or {@code db.public.my_format}. */
    record Word(Name name) implements OptionValue {}

    /** A number as written, which may have a minus sign, a fraction or an exponent. */
    record NumberValue(String digits) implements OptionValue {}

    /** {@code ('a', 'b')}, and also {@code ()}. */
    record Values(List<OptionValue> values) implements OptionValue {}

    /** {@code (TYPE = CSV SKIP_HEADER = 1)}. */
    record Nested(List<Option> options) implements OptionValue {}
}
