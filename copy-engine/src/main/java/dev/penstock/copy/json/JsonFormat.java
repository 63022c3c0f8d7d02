package dev.penstock.copy.json;

import dev.penstock.copy.format.Flattening;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.input.TextInput;
import dev.penstock.expressions.names.Options;
import java.io.IOException;

/** The JSON file format. Each top-level document is a record, in any layout, or each element of a top-level array. */
public final class JsonFormat implements Format {
    /** STRIP_OUTER_ARRAY: false, true, or unset (strip if the file starts with an array). */
    enum OuterArray {
        KEPT,
        STRIPPED,
        STRIPPED_IF_FIRST
    }

    private final TextInput input;
    private final JsonOptions options;
    private final OuterArray outerArray;

    private JsonFormat(TextInput input, JsonOptions options, OuterArray outerArray) {
        this.input = input;
        this.options = options;
        this.outerArray = outerArray;
    }

    public static Format of(Options options, FormatSettings settings) {
        TextInput input = TextInput.read(options);
        OuterArray outerArray = options.flag("STRIP_OUTER_ARRAY")
                .map(strip -> strip ? OuterArray.STRIPPED : OuterArray.KEPT)
                .orElse(settings.snowflakeDefaults() ? OuterArray.KEPT : OuterArray.STRIPPED_IF_FIRST);
        return new JsonFormat(
                input, JsonOptions.read(options, settings, input.encoding().replaceInvalid()), outerArray);
    }

    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        boolean wantsArrayWhole = outerArray == OuterArray.STRIPPED_IF_FIRST && !wantsObjects(shape);
        return new JsonSlices(
                new Slicer(input.open(stored.stream()), buffers, options.maxRecordBytes()),
                new JsonProjection(shape),
                options,
                wantsArrayWhole ? OuterArray.KEPT : outerArray);
    }

    /** This format with a record for each element of an array or object of each document. */
    public Format flattening(Flattening flattening) {
        return new FlattenedJsonFormat(input, options, outerArray, flattening);
    }

    /** Whether the load expects objects: it selects some field by name or key, and none by array index. */
    private static boolean wantsObjects(RecordShape shape) {
        boolean byKey = false;
        for (RecordShape.Field field : shape.fields()) {
            if (field.selector() instanceof Selector.Path path && !path.steps().isEmpty()) {
                if (path.steps().get(0) instanceof Selector.Index) {
                    return false;
                }
                byKey = true;
            }
            byKey |= field.selector() instanceof Selector.Named;
        }
        return byKey;
    }
}
