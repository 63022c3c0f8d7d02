package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.expressions.text.BadValueException;

/** The error messages for malformed CSV records. Where Snowflake has a message for the error, ours starts with it. */
final class CsvErrors {
    private static final String DATA_EXCEPTION = "22000";

    private CsvErrors() {}

    static BadValueException ofFieldCount(
            CsvLayout layout, int fields, boolean firstRecord, byte[] bytes, int start, int end) {
        String advice = " The record is " + BadValueException.quote(bytes, start, end) + "."
                + dialectAdvice(layout, bytes, start, end);
        if (layout.fieldCount() == CsvLayout.FieldCount.AT_MOST) {
            return new BadValueException(
                    "100080",
                    DATA_EXCEPTION,
                    "The record has " + fields + " fields, where the first lines showed " + layout.width() + "."
                            + advice + " Check FIELD_DELIMITER and SKIP_HEADER. To make * reach further, name $"
                            + fields + " in the query.");
        }
        if (firstRecord && layout.shape().kind() != RecordShape.Kind.PICKED) {
            return new BadValueException(
                    "100080",
                    DATA_EXCEPTION,
                    "Number of columns in file (" + fields + ") does not match that of the corresponding table ("
                            + layout.width()
                            + "), use file format option error_on_column_count_mismatch=false to ignore this error."
                            + advice + " Check FIELD_DELIMITER and SKIP_HEADER too.");
        }
        String count = ". There are " + fields + " fields for " + layout.width() + " columns." + advice;
        if (fields > layout.width()) {
            return new BadValueException(
                    "100016",
                    DATA_EXCEPTION,
                    "Field delimiter " + separator(layout) + " found while expecting record delimiter '\\n'" + count
                            + " Put quotes around a value that holds the delimiter, or set ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE to drop surplus fields.");
        }
        return new BadValueException(
                "100068",
                DATA_EXCEPTION,
                "End of record reached while expected to parse column '"
                        + layout.labelAt(fields) + "'" + count
                        + " Complete it, or set ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE to load NULLs.");
    }

    /**
     * The error for a bad quoted field. If it spans lines it may have swallowed records, so it fails the whole file.
     */
    static BadValueException ofQuote(RecordScanner scanner, CsvLayout layout, byte[] bytes, boolean overlong) {
        String field = BadValueException.quote(bytes, scanner.errorAt, scanner.recordEnd);
        String advice =
                " Close it, double each quote inside it, or state the file's ESCAPE or FIELD_OPTIONALLY_ENCLOSED_BY = NONE.";
        if (scanner.error == RecordScanner.QuoteError.UNCLOSED_QUOTE) {
            String where = overlong ? "within " + limit(layout.options()) : "before the end of the file";
            return new BadValueException(
                    "100067",
                    DATA_EXCEPTION,
                    "The quote that opens " + field + " is not closed " + where + "." + advice,
                    true);
        }
        return new BadValueException(
                "100065",
                DATA_EXCEPTION,
                "Found a character instead of field delimiter " + separator(layout) + " after the quoted field at "
                        + field + "." + advice,
                scanner.spansLines || layout.dialect().holdsTerminator(bytes, scanner.errorAt, scanner.recordEnd));
    }

    static BadValueException ambiguousSequence(byte[] bytes, int start, int end, int escape) {
        return new BadValueException(
                "100065",
                DATA_EXCEPTION,
                "The value " + BadValueException.quote(bytes, start, end) + " holds "
                        + BadValueException.quote(bytes, escape, escape + 2)
                        + ". Set DECODE_ESCAPES = TRUE if \\n is a line break, as PostgreSQL and MySQL write it, or"
                        + " DECODE_ESCAPES = FALSE to keep both characters.");
    }

    /** Fails the whole file, because other rows may have ambiguous backslashes too. */
    static BadValueException ambiguousEscapes(byte[] bytes, int start, int end) {
        return new BadValueException(
                "100065",
                DATA_EXCEPTION,
                "The file fits only if backslashes are escapes, and that changes the record "
                        + BadValueException.quote(bytes, start, end)
                        + ". State ESCAPE_UNENCLOSED_FIELD = '\\\\' if they are.",
                true);
    }

    static BadValueException tooLong(CsvOptions options) {
        return new BadValueException(
                "100074",
                "54000",
                "The record is longer than " + limit(options) + ". Check RECORD_DELIMITER, or raise the setting.",
                true);
    }

    static BadValueException terminatorInField(byte[] bytes, int start, int end) {
        return new BadValueException(
                "100065",
                DATA_EXCEPTION,
                "A field of the record " + BadValueException.quote(bytes, start, end)
                        + " holds a record delimiter. Leave out MULTI_LINE = FALSE to load it.");
    }

    /** Suggests an escape or quote option, if the record looks as if it needs one that is not set. */
    private static String dialectAdvice(CsvLayout layout, byte[] bytes, int start, int end) {
        if (layout.dialect().unenclosedEscape() == CsvDialect.NONE
                && ByteSearch.last(bytes, start, end, '\\') >= start) {
            return " If its backslashes are escapes, state ESCAPE_UNENCLOSED_FIELD = '\\\\'.";
        }
        boolean singleQuotes = start < end && (bytes[start] == '\'' || bytes[end - 1] == '\'');
        return singleQuotes && layout.dialect().quote() != '\'' ? " " + BadValueException.enclosureAdvice('\'') : "";
    }

    private static String separator(CsvLayout layout) {
        byte[] separator = layout.dialect().separator();
        return BadValueException.quote(separator, 0, separator.length);
    }

    private static String limit(CsvOptions options) {
        return "max-record-size (" + options.maxRecordBytes() + " bytes)";
    }
}
