package dev.penstock.copy.json;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.input.SliceBuffer;
import java.util.List;

/** The JSON reader, for formats that turn each of their records into a line of JSON. */
public final class JsonLines {
    private JsonLines() {}

    /**
     * A record for each line, with the line's number as its place. The bytes are never changed. They are read where
     * they are if {@link SliceBuffer#PADDING} more follow, the first of them zero, and otherwise from a copy.
     */
    public static Records records(byte[] bytes, int from, int end, RecordShape shape, FormatSettings settings) {
        return records(bytes, from, end, shape, settings, false, List.of());
    }

    /** The same, with TRIM_SPACE and NULL_IF (as UTF-8) for the fields that are found by name. */
    public static Records records(
            byte[] bytes,
            int from,
            int end,
            RecordShape shape,
            FormatSettings settings,
            boolean trimSpace,
            List<byte[]> nullTexts) {
        JsonOptions options = new JsonOptions(
                false,
                false,
                false,
                true,
                false,
                trimSpace,
                nullTexts,
                settings.maxRecordBytes(),
                settings.maxNesting());
        return new JsonRecords(
                new JsonLayout(new Selection(shape), options, false, true), Span.whole(bytes, from, end));
    }
}
