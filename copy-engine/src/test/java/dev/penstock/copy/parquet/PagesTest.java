package dev.penstock.copy.parquet;

import static dev.penstock.copy.parquet.ParquetReadingTest.reading;
import static dev.penstock.copy.typed.FileReading.at;
import static dev.penstock.copy.typed.TypedFiles.VARIANT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.penstock.copy.typed.FileReading;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.types.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What DuckDB does not write, in files of one column that are put together by hand. */
public class PagesTest {
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private int entries;

    @Test
    void aLargeRowGroupIsReadInSmallSlicesThoughItsListsSpanPages() throws IOException {
        Random random = new Random(3);
        List<String> expected = new ArrayList<>();
        List<Integer> repetitions = new ArrayList<>();
        while (expected.size() < 3000) {
            int first = repetitions.size();
            int length = 1 + random.nextInt(random.nextInt(50) == 0 ? 300 : 6);
            IntStream.range(0, length).forEach(item -> repetitions.add(Math.min(item, 1)));
            expected.add(IntStream.range(first, first + length)
                    .boxed()
                    .toList()
                    .toString()
                    .replace(" ", ""));
        }
        for (int first = 0; first < repetitions.size(); first += 50) {
            List<Integer> levels = repetitions.subList(first, Math.min(first + 50, repetitions.size()));
            addPage(
                    levels.size(),
                    Encoding.PLAIN,
                    runs(levels),
                    runs(Collections.nCopies(levels.size(), 1)),
                    ints(IntStream.range(first, first + levels.size()).toArray()));
        }
        byte[] file = file(expected.size(), column(Type.INT32).setRepetition_type(FieldRepetitionType.REPEATED));
        FileReading read = reading(file, "").withBuffersOf(512).read(at("c", VARIANT));

        assertThat(read.rows).isEqualTo(expected);
        assertThat(read.sampled).isEqualTo(expected.get(0));
        assertThat(read.sampleRows).isEqualTo(expected.size());
        assertThat(read.largestSlice).isLessThan(file.length / 10);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"array|[{\"c\":1},{\"c\":2}]", "l_tuple|[{\"c\":1},{\"c\":2}]", "bag|[1,2]"})
    void theNameOfAListsGroupTellsItsOlderForms(String name, String expected) throws IOException {
        addPage(2, Encoding.PLAIN, runs(List.of(0, 1)), runs(List.of(1, 1)), ints(1, 2));
        byte[] file = file(
                1,
                group("l", FieldRepetitionType.REQUIRED).setConverted_type(ConvertedType.LIST),
                group(name, FieldRepetitionType.REPEATED),
                column(Type.INT32));

        assertThat(reading(file, "").read(at("l", VARIANT)).rows).containsExactly(expected);
    }

    @Test
    void hadoopsLz4IsReadFromASecondVersionPage() throws IOException {
        codec = CompressionCodec.LZ4;
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(ints(7, 8));
        byte[] levels = {2, 1, 2, 0, 2, 1};
        byte[] body = ByteBuffer.allocate(14 + block.length)
                .put(levels)
                .putInt(8)
                .putInt(block.length)
                .put(block)
                .array();
        add(
                3,
                new PageHeader(PageType.DATA_PAGE_V2, 14, body.length)
                        .setData_page_header_v2(new DataPageHeaderV2(3, 1, 3, Encoding.PLAIN, levels.length, 0)),
                body);
        byte[] file = file(3, column(Type.INT32).setRepetition_type(FieldRepetitionType.OPTIONAL));

        assertThat(reading(file, "").read(at("c", ColumnType.Whole.INT)).rows).containsExactly("7", "NULL", "8");
    }

    @Test
    void stringsShareTheirPrefixes() throws IOException {
        // Prefixes of 0 and 2 bytes, then suffixes of 3 and 1.
        addPage(
                2,
                Encoding.DELTA_BYTE_ARRAY,
                hex("800104020004" + "00000000"),
                hex("800104020603" + "00000000"),
                "cars".getBytes(UTF_8));

        assertThat(reading(file(2, column(Type.BYTE_ARRAY)), "").read(at("c", ColumnType.Text.VARCHAR)).rows)
                .containsExactly("car", "cas");
    }

    @Test
    void anInt96IsAnInstant() throws IOException {
        addPage(1, Encoding.PLAIN, ints(1_500_000_000, 0, 2_440_589));
        FileReading read = reading(file(1, column(Type.INT96)), "")
                .read(at("c", VARIANT), at("c", new ColumnType.Timestamp(6, true)));

        assertThat(read.rows).containsExactly("\"1970-01-02T00:00:01.5Z\"|86401500000");
    }

    @Test
    void halfFloatsWidenExactly() throws IOException {
        addPage(3, Encoding.PLAIN, hex("00be" + "0100" + "007c"));
        byte[] file = file(
                3,
                column(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(2)
                        .setLogicalType(LogicalType.FLOAT16(new Float16Type())));

        assertThat(reading(file, "").read(at("c", new ColumnType.Real())).rows)
                .containsExactly("-1.5", String.valueOf(0x1p-24), "Infinity");
    }

    @Test
    void aPageThatFailsItsChecksumFailsTheFile() throws IOException {
        addPage(1, Encoding.PLAIN, ints(7));
        byte[] file = file(1, column(Type.INT32));
        file[pages.size()]++;

        assertThatThrownBy(() -> reading(file, "").read(at("c", VARIANT)))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining("checksum");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aColumnWithOtherRowsThanItsGroupFailsTheFile(int rows) throws IOException {
        addPage(2, Encoding.PLAIN, ints(7, 8));
        entries = rows;
        byte[] file = file(rows, column(Type.INT32));

        assertThatThrownBy(() -> reading(file, "").read(at("c", VARIANT)))
                .hasMessageContaining("rows than its row group");
    }

    /** A file of INT96 timestamps, each so many nanoseconds into a Julian day. */
    public static byte[] int96File(int nanoseconds, int... days) throws IOException {
        PagesTest writer = new PagesTest();
        writer.addPage(
                days.length,
                Encoding.PLAIN,
                IntStream.of(days).mapToObj(day -> ints(nanoseconds, 0, day)).toArray(byte[][]::new));
        return writer.file(days.length, column(Type.INT96));
    }

    /** A small file of ten zeros in column c, whose one page unpacks to so many bytes. */
    public static byte[] fileThatUnpacksTo(int size) throws IOException {
        PagesTest writer = new PagesTest();
        writer.codec = CompressionCodec.ZSTD;
        byte[] body = Zstd.compress(new byte[size]);
        writer.add(
                10,
                new PageHeader(PageType.DATA_PAGE, size, body.length)
                        .setData_page_header(new DataPageHeader(10, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                body);
        return writer.file(10, column(Type.INT32));
    }

    private void addPage(int count, Encoding encoding, byte[]... parts) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        Stream.of(parts).forEach(body::writeBytes);
        add(
                count,
                new PageHeader(PageType.DATA_PAGE, body.size(), body.size())
                        .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
                body.toByteArray());
    }

    private void add(int count, PageHeader header, byte[] body) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(body);
        Util.writePageHeader(header.setCrc((int) checksum.getValue()), pages);
        pages.writeBytes(body);
        entries += count;
    }

    private byte[] file(int rows, SchemaElement... path) throws IOException {
        List<SchemaElement> schema = new ArrayList<>(List.of(path));
        schema.add(0, group("root", FieldRepetitionType.REQUIRED));
        ColumnMetaData column = new ColumnMetaData(
                path[path.length - 1].getType(),
                List.of(),
                List.of("c"),
                codec,
                entries,
                pages.size(),
                pages.size(),
                4);
        RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(column)), pages.size(), rows);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes("PAR1".getBytes(UTF_8));
        pages.writeTo(file);
        Util.writeFileMetaData(new FileMetaData(1, schema, rows, List.of(group)), file);
        file.writeBytes(ints(file.size() - pages.size() - 4));
        file.writeBytes("PAR1".getBytes(UTF_8));
        return file.toByteArray();
    }

    private static SchemaElement column(Type type) {
        return new SchemaElement("c").setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
    }

    private static SchemaElement group(String name, FieldRepetitionType repetition) {
        return new SchemaElement(name).setNum_children(1).setRepetition_type(repetition);
    }

    /** Levels as runs of one each, after their length. */
    private static byte[] runs(List<Integer> levels) {
        ByteBuffer encoded = ByteBuffer.allocate(4 + 2 * levels.size()).put(ints(2 * levels.size()));
        levels.forEach(level -> encoded.put((byte) 2).put(level.byteValue()));
        return encoded.array();
    }

    private static byte[] ints(int... values) {
        ByteBuffer encoded = ByteBuffer.allocate(Integer.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        encoded.asIntBuffer().put(values);
        return encoded.array();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    @Test
    void anInt96BeyondTheYear9999IsOutOfRangeWhateverItGoesTo() throws IOException {
        addPage(2, Encoding.PLAIN, ints(0, 0, 5_373_485), ints(0, 0, -105_862_232));
        byte[] file = file(2, column(Type.INT96));
        for (ColumnType type : List.of(ColumnType.Text.VARCHAR, VARIANT, new ColumnType.Timestamp(6, true))) {
            assertThat(reading(file, "").read(at("c", type)).errors)
                    .hasSize(2)
                    .allMatch(error -> error.contains("out of range"));
        }
    }

    @Test
    void aSlicesBufferGrowsToCoverWhatItsPageUnpacksTo() throws IOException {
        int size = 8 << 20;
        byte[] file = fileThatUnpacksTo(size);
        FileReading roomy = reading(file, "").read(at("c", ColumnType.Whole.INT));
        assertThat(roomy.rows).hasSize(10);
        assertThat(roomy.largestBuffer).isBetween(size / 2, 2 * size);
    }
}
