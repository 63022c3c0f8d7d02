package dev.penstock.copy.avro;

import static dev.penstock.copy.typed.FileReading.at;
import static dev.penstock.copy.typed.FileReading.named;
import static dev.penstock.copy.typed.TypedFiles.VARIANT;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static dev.penstock.store.types.ColumnType.Whole.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.typed.FileReading;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.types.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroReadingTest {
    private static final Schema SIMPLE = record("""
            {"name": "n", "type": "long"}, {"name": "s", "type": ["null", "string"]}""");

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void everyCodecIsReadASliceAtATime(String codec) throws IOException {
        byte[] file = write(codec, 4000, numbered(30_000));
        FileReading read = reading(file, "").withBuffersOf(200_000).read(named("N", INT), named("S", VARCHAR));

        assertThat(read.rows)
                .isEqualTo(IntStream.range(0, 30_000)
                        .mapToObj(n -> n + "|" + (n % 3 == 0 ? "NULL" : "é\"\n" + n))
                        .toList());
        assertThat(read.largestSlice).isLessThanOrEqualTo(200_000);
        assertThat(read.sampled).isEqualTo("0");
        assertThat(read.sampleRows).isEqualTo(reading(file, "").read(named("N", INT)).sampleRows);
        assertThat(read.matchedAnyName).isTrue();
        assertThat(read.sawOtherNames).isFalse();
    }

    @Test
    void typedValuesArriveExactlyInTheColumnsThatTheFileDeclares() throws IOException {
        Schema schema = record("""
                {"name": "money", "type": {"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": 9}},
                {"name": "raw", "type": "bytes"}, {"name": "none", "type": "bytes"},
                {"name": "utc", "type": {"type": "long", "logicalType": "timestamp-nanos"}},
                {"name": "wall", "type": ["null", {"type": "long", "logicalType": "local-timestamp-millis"}]},
                {"name": "day", "type": {"type": "int", "logicalType": "date"}},
                {"name": "clock", "type": {"type": "long", "logicalType": "time-micros"}},
                {"name": "narrow", "type": "float"}, {"name": "odd", "type": "double"}, {"name": "least", "type": "long"},
                {"name": "free", "type": {"type": "bytes", "logicalType": "big-decimal"}}""");
        BigDecimal money = new BigDecimal("-12345678901234567890123456789.123456789");
        byte[] file = write(
                "null",
                4000,
                List.of(row(
                        schema,
                        ByteBuffer.wrap(money.unscaledValue().toByteArray()),
                        ByteBuffer.wrap(new byte[] {0, -1, '"'}),
                        ByteBuffer.allocate(0),
                        1_700_000_000_123_456_789L,
                        -1L,
                        -1,
                        1L,
                        0.1f,
                        Double.NEGATIVE_INFINITY,
                        Long.MIN_VALUE,
                        ByteBuffer.wrap(new byte[] {2, 125, 4}))));
        List<SourceColumn> columns = reading(file, "").read(at("", VARIANT)).columns;
        RecordShape.Field[] fields = columns.stream()
                .map(column -> named(column.name(), column.type()))
                .toArray(RecordShape.Field[]::new);

        assertThat(reading(file, "").read(fields).rows)
                .containsExactly(money + "|00FF22||1700000000123456789|-1000|1969-12-31|1|" + (double) 0.1f
                        + "|-Infinity|" + Long.MIN_VALUE + "|1.25");
        assertThat(columns)
                .filteredOn(SourceColumn::nullable)
                .containsExactly(new SourceColumn("wall", new ColumnType.Timestamp(3, false), true));
    }

    @Test
    void flatFieldsAgreeWithTheConversionFromTextForEveryPairOfTypes() throws IOException {
        Schema schema = record("""
            {"name": "flag", "type": "boolean"}, {"name": "small", "type": ["int", "null"]},
            {"name": "large", "type": "long"}, {"name": "narrow", "type": "float"}, {"name": "wide", "type": "double"},
            {"name": "words", "type": ["null", "string"]}, {"name": "raw", "type": "bytes"},
            {"name": "choice", "type": {"type": "enum", "name": "Choice", "symbols": ["on", "off"]}},
            {"name": "list", "type": {"type": "array", "items": "string"}},
            {"name": "money", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
            {"name": "day", "type": {"type": "int", "logicalType": "date"}},
            {"name": "clock", "type": {"type": "int", "logicalType": "time-millis"}},
            {"name": "utc", "type": {"type": "long", "logicalType": "timestamp-micros"}},
            {"name": "wall", "type": {"type": "long", "logicalType": "local-timestamp-millis"}}""");
        Random random = new Random(5);
        List<GenericRecord> rows = IntStream.range(0, 60)
                .mapToObj(n -> row(
                        schema,
                        random.nextBoolean(),
                        n % 4 == 0 ? null : random.nextInt(n < 30 ? 90 : 1_000_000),
                        random.nextLong() >> random.nextInt(64),
                        random.nextFloat(),
                        n == 9 ? Double.NaN : random.nextGaussian(),
                        n % 5 == 0 ? null : "é".repeat(n / 8),
                        ByteBuffer.wrap(new byte[n / 20]),
                        new GenericData.EnumSymbol(schema.getField("choice").schema(), n % 2 == 0 ? "on" : "off"),
                        Collections.nCopies(n % 3, "x"),
                        ByteBuffer.wrap(BigInteger.valueOf(random.nextInt(n * 40_000 + 1) - 500)
                                .toByteArray()),
                        random.nextInt(n < 50 ? 30_000 : 4_000_000),
                        random.nextInt(86_400_000),
                        random.nextLong() >> 12,
                        random.nextLong() >> 22))
                .toList();
        byte[] file = write("null", 600, rows);

        for (Schema.Field field : schema.getFields()) {
            for (ColumnType type : FileReading.MANY_TYPES) {
                FileReading typed = reading(file, "").withBuffersOf(4096).read(named(field.name(), type));
                FileReading text =
                        reading(file, "").withBuffersOf(4096).throughText().read(named(field.name(), type));
                assertThat(typed.rows).as("%s to %s", field, type).isEqualTo(text.rows);
                assertThat(typed.errors).as("%s to %s", field, type).isEqualTo(text.errors);
                assertThat(typed.rows.size() + typed.errors.size()).isEqualTo(rows.size());
                assertThat(typed.sawOtherNames).isTrue();
            }
        }
    }

    @Test
    void aTimePastMidnightFailsTheFile() throws IOException {
        Schema schema =
                record("{\"name\": \"clock\", \"type\": {\"type\": \"int\", \"logicalType\": \"time-millis\"}}");
        byte[] file = write("null", 4000, List.of(row(schema, 1), row(schema, 90_000_000), row(schema, 2)));

        assertThatThrownBy(() -> reading(file, "").read(named("clock", new ColumnType.Time(3))))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining("90000 seconds after midnight");
    }

    @Test
    void nestedValuesAndUnionsBecomePlainJson() throws IOException {
        Schema schema = record("""
                {"name": "items", "type": {"type": "array", "items": ["null", "int", "string", "Row"]}},
                {"name": "tags", "type": {"type": "map", "values": "boolean"}}""");
        GenericRecord inner = row(schema, List.of(), Map.of());
        byte[] file = write("null", 4000, List.of(row(schema, Arrays.asList(null, 1, "a", inner), Map.of("k", true))));

        assertThat(reading(file, "").read(at("", VARIANT), at("items.1", INT)).rows)
                .containsExactly("{\"items\":[null,1,\"a\",{\"items\":[],\"tags\":{}}],\"tags\":{\"k\":true}}|1");
    }

    @Test
    void aBadValueRejectsItsRowByItsNumber() throws IOException {
        List<GenericRecord> rows = new ArrayList<>(numbered(20_000));
        rows.add(row(SIMPLE, 0L, new Utf8(new byte[] {'a', -1})));
        byte[] file = write("null", 4000, rows);

        assertThat(reading(file, "").read(at("s", VARCHAR)).errors)
                .singleElement()
                .asString()
                .startsWith("20001: ")
                .contains("UTF");
        assertThat(reading(file, "REPLACE_INVALID_CHARACTERS = TRUE").read(at("s", VARCHAR)).rows)
                .endsWith("a\uFFFD");
    }

    @Test
    void stringOptionsAndAnOuterCompressionAreHonoured() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(zipped)) {
            gzip.write(write("null", 4000, List.of(row(SIMPLE, 1L, " a "), row(SIMPLE, 2L, "-"))));
        }

        assertThat(reading(zipped.toByteArray(), "TRIM_SPACE = TRUE NULL_IF = ('-')")
                        .read(named("s", VARCHAR))
                        .rows)
                .containsExactly("a", "NULL");
    }

    @Test
    void aFileCutAnywhereButBetweenBlocksFails() throws IOException {
        byte[] file = write("null", 64, numbered(30));
        byte[] marker = Arrays.copyOfRange(file, file.length - 16, file.length);
        for (int length = 0; length < file.length; length++) {
            byte[] cut = Arrays.copyOf(file, length);
            if (length < 16 || !Arrays.equals(cut, length - 16, length, marker, 0, 16)) {
                assertThatThrownBy(() -> reading(cut, "").withBuffersOf(1000).read(at("n", INT)))
                        .isInstanceOf(BadFileException.class)
                        .hasMessageContaining(length < 4 ? "not an Avro" : "cut short");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
    void damageAnywhereIsNeverAnUncheckedException(String codec) throws IOException {
        byte[] file = write(codec, 200, numbered(100));
        Random random = new Random(11);
        int refused = 0;
        for (int trial = 0; trial < 300; trial++) {
            byte[] corrupt = file.clone();
            corrupt[random.nextInt(file.length)] ^= (byte) (1 + random.nextInt(255));
            FileReading read = reading(corrupt, "").withBuffersOf(1000);
            try {
                read.read(trial % 2 == 0 ? at("", VARIANT) : named("s", VARCHAR));
            } catch (BadFileException expected) {
                refused++;
            }
            assertThat(read.buffersHeld).isZero();
        }
        assertThat(refused).isGreaterThan(75);
    }

    @Test
    void aRecordPastTheLimitFailsTheFile() throws IOException {
        Schema schema = record("{\"name\": \"nulls\", \"type\": {\"type\": \"array\", \"items\": \"null\"}}");
        byte[] file = write("null", 4000, List.of(row(schema, Collections.nCopies(300_000, null))));

        assertThatThrownBy(() -> reading(file, "").read(at("", VARIANT)))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining("longer than the limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
    void aLargeBlockIsUnpackedIntoItsSliceOrRefused(String codec) throws IOException {
        List<GenericRecord> rows = IntStream.range(0, 5000)
                .mapToObj(n -> row(SIMPLE, (long) n, "x".repeat(1000)))
                .toList();
        byte[] file = write(codec, 3 << 20, rows);
        FileReading roomy = reading(file, "").read(named("n", INT));
        assertThat(roomy.rows)
                .isEqualTo(IntStream.range(0, 5000).mapToObj(String::valueOf).toList());
        assertThat(roomy.sampled).isEqualTo("0");
        FileReading tight = reading(file, "");
        tight.maxSliceBytes = 4 << 20;
        assertThatThrownBy(() -> tight.read(named("n", INT))).hasMessageContaining("the limit is 4 MiB");
        assertThat(tight.buffersHeld).isZero();
        assertThatThrownBy(
                        () -> reading(Arrays.copyOf(file, file.length / 2), "").read(named("n", INT)))
                .hasMessageContaining("cut short");
    }

    private static FileReading reading(byte[] file, String options) {
        return new FileReading(file, AvroFormat.of(FileReading.options(options), FileReading.SETTINGS));
    }

    private static Schema record(String fields) {
        return new Schema.Parser().parse("{\"type\": \"record\", \"name\": \"Row\", \"fields\": [" + fields + "]}");
    }

    private static List<GenericRecord> numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> row(SIMPLE, (long) n, n % 3 == 0 ? null : "é\"\n" + n))
                .toList();
    }

    private static GenericRecord row(Schema schema, Object... values) {
        GenericRecord row = new GenericData.Record(schema);
        IntStream.range(0, values.length).forEach(field -> row.put(field, values[field]));
        return row;
    }

    private static byte[] write(String codec, int blockBytes, List<GenericRecord> rows) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<GenericRecord>())) {
            writer.setCodec(CodecFactory.fromString(codec))
                    .setSyncInterval(blockBytes)
                    .create(rows.get(0).getSchema(), file);
            for (GenericRecord row : rows) {
                writer.append(row);
            }
        }
        return file.toByteArray();
    }
}
