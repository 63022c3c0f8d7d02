package dev.penstock.copy.json;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.input.SliceBuffer;
import java.util.List;

/** The entry to the JSON reader for other formats (Avro and XML), which convert each record to a line of JSON. */
public final class JsonLines {
    /** How the records are divided into windows. */
    public enum Windows {
        CACHE_SIZED,
        ONE
    }

    private JsonLines() {}

    /**
     * Parses each line as a record, without modifying the bytes. They are copied first unless {@link
     * SliceBuffer#PADDING} more bytes follow, starting with a zero.
     */
    public static Records records(byte[] bytes, int from, int end, RecordShape shape, FormatSettings settings) {
        return new JsonRecords(layout(shape, settings, false, List.of()), JsonChunk.whole(bytes, from, end));
    }

    /** Parses each line as a record, applying TRIM_SPACE and NULL_IF (in UTF-8) to fields that are matched by name. */
    public static Records records(
            byte[] bytes,
            int end,
            RecordShape shape,
            FormatSettings settings,
            boolean trimSpace,
            List<byte[]> nullTexts,
            Windows windows) {
        return new JsonRecords(layout(shape, settings, trimSpace, nullTexts), JsonChunk.whole(bytes, 0, end), windows);
    }

    private static JsonLayout layout(
            RecordShape shape, FormatSettings settings, boolean trimSpace, List<byte[]> nullTexts) {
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
        return new JsonLayout(new JsonProjection(shape), options, false, true);
    }
}
