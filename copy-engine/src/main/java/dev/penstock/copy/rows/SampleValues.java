package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.expressions.text.TextValues;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Scans the values in the sample from a file's start, for inference about its columns. */
final class SampleValues {
    /**
     * Limits the scan. A text sample has fewer values than this, but a few bytes of Parquet can stand for any number of
     * rows.
     */
    private static final int MAX_VALUES = 1 << 20;

    interface Visitor {
        void visit(int field, byte[] bytes, int from, int to);
    }

    private SampleValues() {}

    /** Visits each field's values that are not NULL, in order, for as long as the field is wanted. */
    static void scan(SliceReader file, RecordShape shape, IntPredicate wanted, Visitor visitor) {
        int fields = shape.fields().size();
        Records sample = file.sample();
        int rows = 0;
        int visited = 0;
        while (Math.max(rows, visited) < MAX_VALUES
                && IntStream.range(0, fields).anyMatch(wanted)
                && sample.advance(new Rejections())) {
            rows += sample.size();
            for (int field = 0; field < fields; field++) {
                TextValues values = wanted.test(field) ? sample.field(field) : null;
                for (int row = 0; values != null && row < values.size() && wanted.test(field); row++) {
                    if (!values.isNull(row)) {
                        visited++;
                        visitor.visit(field, values.bytes(), values.start(row), values.end(row));
                    }
                }
            }
        }
    }
}
