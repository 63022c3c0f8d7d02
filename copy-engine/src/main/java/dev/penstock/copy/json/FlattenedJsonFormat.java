package dev.penstock.copy.json;

import dev.penstock.copy.format.Flattening;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.TextInput;
import dev.penstock.copy.json.JsonFormat.OuterArray;
import java.io.IOException;

/** JSON under a COPY's LATERAL FLATTEN: each element of one array or object of each document is a record. */
record FlattenedJsonFormat(TextInput input, JsonOptions options, OuterArray outerArray, Flattening flattening)
        implements Format {
    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        FlatLayout layout = new FlatLayout(flattening, shape, options);
        boolean wantsObjects =
                !flattening.steps().isEmpty() && flattening.steps().get(0) instanceof Selector.Key;
        FlatRowReader rows = new FlatRowReader(
                layout,
                input.open(stored.stream()),
                () -> input.open(stored.range(0, stored.size())),
                outerArray == OuterArray.STRIPPED_IF_FIRST && !wantsObjects ? OuterArray.KEPT : outerArray);
        return new FlatSlices(layout, rows, buffers);
    }
}
