package dev.penstock.store.segments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.util.Text;

/** What Arrow's own reader makes of a segment: the values of each column, and their types. */
public record ArrowLibrary(List<List<Object>> columns, List<String> types) {
    public static ArrowLibrary read(Path file) throws IOException {
        try (RootAllocator allocator = new RootAllocator();
                ArrowFileReader reader = new ArrowFileReader(
                        Files.newByteChannel(file), allocator, CommonsCompressionFactory.INSTANCE)) {
            List<FieldVector> vectors = reader.getVectorSchemaRoot().getFieldVectors();
            ArrowLibrary read = new ArrowLibrary(new ArrayList<>(), new ArrayList<>());
            for (FieldVector vector : vectors) {
                read.columns.add(new ArrayList<>());
                read.types.add(valuesOf(vector, reader).getField().getType().toString());
            }
            while (reader.loadNextBatch()) {
                for (int i = 0; i < vectors.size(); i++) {
                    FieldVector vector = vectors.get(i);
                    FieldVector values = valuesOf(vector, reader);
                    for (int row = 0; row < vector.getValueCount(); row++) {
                        read.columns
                                .get(i)
                                .add(
                                        vector.isNull(row)
                                                ? null
                                                : value(
                                                        values,
                                                        vector instanceof SmallIntVector codes ? codes.get(row) : row));
                    }
                }
            }
            return read;
        }
    }

    private static FieldVector valuesOf(FieldVector vector, ArrowFileReader reader) {
        var encoding = vector.getField().getDictionary();
        return encoding == null ? vector : reader.lookup(encoding.getId()).getVector();
    }

    private static Object value(FieldVector vector, int row) {
        if (vector instanceof TimeStampVector timestamps) {
            return timestamps.get(row);
        }
        Object value = vector.getObject(row);
        if (value instanceof BigDecimal decimal) {
            return decimal.unscaledValue();
        }
        if (value instanceof byte[] bytes) {
            return new String(bytes, ISO_8859_1);
        }
        return value instanceof Text ? value.toString() : value;
    }
}
