package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.NameRule;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.store.types.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** All that a format makes of a file. A row is its fields joined by bars, with NULL for none. */
public final class Reading {
    public static final FormatSettings SETTINGS = new FormatSettings(ZoneOffset.UTC, 1 << 20, 1000, false);
    public static final RecordShape WHOLE = shape(variant());

    public record Fault(long line, long character, String message, boolean failsFile, String rawText) {}

    public final List<String> rows = new ArrayList<>();
    public final List<Fault> faults = new ArrayList<>();
    public final List<String> notes = new ArrayList<>();
    public int slices;
    public boolean matchedAnyName;
    public boolean sawOtherNames;
    private long lines;

    public static Format format(
            BiFunction<Options, FormatSettings, Format> type, String text, FormatSettings settings) {
        Options options = new Options(text.isEmpty() ? List.of() : SqlParser.parseOptions(text), "the format");
        Format format = type.apply(options, settings);
        options.finish();
        return format;
    }

    public static Reading of(Format format, RecordShape shape, String text) throws IOException {
        return of(format, shape, text.getBytes(UTF_8), 1 << 16);
    }

    public static Reading of(Format format, RecordShape shape, byte[] file, int sliceBytes) throws IOException {
        Reading reading = new Reading();
        try (SliceReader slices = open(format, shape, file, sliceBytes)) {
            Slice slice;
            while (!reading.failed() && (slice = slices.next()) != null) {
                reading.add(slice.records(), shape);
                slice.close();
            }
            reading.notes.addAll(slices.notes());
        }
        return reading;
    }

    public static SliceReader open(Format format, RecordShape shape, byte[] file, int sliceBytes) throws IOException {
        return format.open(new InMemory(file), shape, new Buffers(sliceBytes));
    }

    public static RecordShape shape(RecordShape.Field... fields) {
        return new RecordShape(List.of(fields), RecordShape.Kind.PICKED, fields.length, NameRule.SPACES_AND_HYPHENS);
    }

    /** Each step is a key or an index. */
    public static RecordShape.Field variant(Object... steps) {
        return new RecordShape.Field(path(steps), "V", "V", new ColumnType.Json(ColumnType.Json.Kind.VARIANT));
    }

    public static RecordShape.Field text(Object... steps) {
        return new RecordShape.Field(path(steps), "T", "T", ColumnType.Text.VARCHAR);
    }

    public static RecordShape.Field named(String name, boolean caseSensitive) {
        return new RecordShape.Field(new Selector.Named(name, caseSensitive), name, name, ColumnType.Text.VARCHAR);
    }

    public boolean failed() {
        return faults.stream().anyMatch(Fault::failsFile);
    }

    public Reading add(Records records, RecordShape shape) {
        slices++;
        for (Rejections rejections = new Rejections(); records.advance(rejections); rejections.clear()) {
            String[] window = new String[records.size()];
            for (int field = 0; field < shape.fields().size(); field++) {
                TextValues values = records.field(field);
                for (int row = 0; row < window.length; row++) {
                    window[row] = (field == 0 ? "" : window[row] + "|")
                            + (values.isNull(row) ? "NULL" : values.getString(row));
                }
            }
            for (int row = 0; row < window.length; row++) {
                if (!rejections.rows().get(row)) {
                    rows.add(window[row]);
                }
            }
            for (Rejections.Rejection rejection : rejections.inRowOrder()) {
                Records.SourcePosition place = records.positionOf(rejection.row(), rejection.field());
                faults.add(new Fault(
                        lines + place.line(),
                        place.character(),
                        requireNonNull(rejection.error().getMessage()),
                        rejection.error().failsFile(),
                        records.rawText(rejection.row(), 200)));
            }
        }
        lines += records.lines();
        matchedAnyName |= records.names().matchedAny();
        sawOtherNames |= records.names().sawOthers();
        return this;
    }

    private static Selector path(Object... steps) {
        return new Selector.Path(Arrays.stream(steps)
                .<Selector.Step>map(step ->
                        step instanceof Integer index ? new Selector.Index(index) : new Selector.Key((String) step))
                .toList());
    }

    private record InMemory(byte[] file) implements StoredFile {
        @Override
        public long size() {
            return file.length;
        }

        @Override
        public InputStream stream() {
            return new ByteArrayInputStream(file);
        }

        @Override
        public InputStream ranges(List<ByteRange> ranges) {
            throw new AssertionError("JSON is read from start to end.");
        }
    }

    private record Buffer(byte[] bytes) implements SliceBuffer {
        @Override
        public void release() {}
    }

    private record Buffers(int capacity) implements SliceBuffer.Source {
        @Override
        public SliceBuffer take() {
            byte[] used = new byte[capacity + SliceBuffer.PADDING];
            Arrays.fill(used, (byte) '}');
            return new Buffer(used);
        }

        @Override
        public SliceBuffer grow(SliceBuffer buffer, int larger) {
            return new Buffer(Arrays.copyOf(buffer.bytes(), larger + SliceBuffer.PADDING));
        }
    }
}
