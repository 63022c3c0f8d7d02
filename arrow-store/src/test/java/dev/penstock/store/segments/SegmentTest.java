package dev.penstock.store.segments;

import static dev.penstock.store.columns.Values.EVERY_TYPE;
import static dev.penstock.store.types.ColumnType.Binary.BINARY;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.columns.Values;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.Table.Compression;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentTest extends SegmentFixture {
    private final Table text = table(Compression.ZSTD, List.of(VARCHAR));

    @ParameterizedTest
    @EnumSource
    void everyTypeReadsBackHereAndInArrow(Compression compression) throws IOException {
        Table table = table(compression, EVERY_TYPE);
        Segment segment = roundTripWithArrow(
                table,
                Stream.of(64, 1, 0, 7, 201)
                        .map(rows -> randomBatch(table, rows))
                        .toList());

        assertThat(ArrowLibrary.read(path(segment)).types())
                .containsExactly(
                        "Int(64, true)",
                        "Decimal(38, 4, 128)",
                        "FloatingPoint(DOUBLE)",
                        "Bool",
                        "Binary",
                        "Utf8",
                        "Date(DAY)",
                        "Time(MICROSECOND, 64)",
                        "Time(NANOSECOND, 64)",
                        "Timestamp(MICROSECOND, null)",
                        "Timestamp(NANOSECOND, UTC)",
                        "Utf8");
        CRC32C checksum = new CRC32C();
        checksum.update(Files.readAllBytes(path(segment)));
        assertThat(segment.checksum()).isEqualTo(checksum.getValue());
        assertThat(segment.rows()).isEqualTo(273);
    }

    @Test
    void aTimestampWithOffsetIsAUtcTimestampAndALastFieldOfOffsets() throws IOException {
        Table table = table(Compression.LZ4, List.of(new ColumnType.TimestampTz(6), VARCHAR));
        ColumnBatch batch = ColumnBatch.empty(table.types());
        ((FixedColumn) batch.column(0)).appendTimestampTz(7, -28_800);
        batch.column(0).appendNull();
        ((FixedColumn) batch.column(0)).appendTimestampTz(-5, 20_700);
        nCopies(3, "a").forEach(((TextColumn) batch.column(1))::append);
        batch.addRows(3);

        Segment segment = write(table, List.of(batch)).get(0);

        ArrowLibrary outside = ArrowLibrary.read(path(segment));
        assertThat(outside.types()).containsExactly("Timestamp(MICROSECOND, UTC)", "Utf8", "Int(32, true)");
        assertThat(outside.columns())
                .containsExactly(
                        Arrays.asList(7L, null, -5L), List.of("a", "a", "a"), Arrays.asList(-28_800, null, 20_700));
        TableColumn column = table.columns().get(0);
        assertThat(segment.range(column)).contains(new ColumnRange(column.id(), 1, -5, 7));
    }

    @ParameterizedTest
    @EnumSource
    void columnsOfOnlyNullsOrEmptyStringsReadBack(Compression compression) throws IOException {
        ColumnBatch nulls = new ColumnBatch(
                EVERY_TYPE.stream()
                        .map(type -> Values.column(type, nCopies(9, null)))
                        .toList(),
                9);
        roundTripWithArrow(table(compression, EVERY_TYPE), List.of(nulls));
        for (ColumnType type : List.of(VARCHAR, BINARY)) {
            roundTripWithArrow(table(compression, List.of(type)), List.of(batchOf(type, nCopies(9, ""))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void largeAndIncompressibleValuesReadBack(Compression compression) throws IOException {
        List<String> values = List.of(Values.noise(5 << 20, random), "x".repeat(9 << 20), Values.noise(99, random));
        Table table = table(compression, List.of(BINARY));
        List<ColumnBatch> batches = List.of(batchOf(BINARY, values));
        if (compression == Compression.ZSTD) {
            roundTripWithArrow(table, batches);
        } else {
            roundTrip(table, batches);
        }
    }

    @Test
    void buffersThatBarelyShrinkAreStoredAsTheyAreAndCostLittleRoom() throws IOException {
        Table table = table(Compression.LZ4, nCopies(4, ColumnType.Whole.INT));
        List<ColumnBatch> batches = Stream.generate(() -> new ColumnBatch(
                        IntStream.of(8, 38, 40, 63)
                                .mapToObj(bits -> Values.column(
                                        ColumnType.Whole.INT,
                                        random.longs(4000, 0, Long.MAX_VALUE >>> (63 - bits))
                                                .boxed()
                                                .toList()))
                                .toList(),
                        4000))
                .limit(20)
                .toList();
        List<List<Object>> expected = values(batches, table.columns());
        long allCompressed = write(table, batches).get(0).bytes();

        Segment segment;
        try (SegmentWriter writer = writer(table)) {
            BatchEncoder learning = new BatchEncoder(table);
            for (ColumnBatch batch : batches) {
                writer.append(learning.encode(batch));
            }
            segment = writer.finish().get(0).segment();
        }

        assertThat(segment.bytes()).isStrictlyBetween(allCompressed, allCompressed * 11 / 10);
        assertThat(values(read(List.of(segment), table.columns()), table.columns()))
                .isEqualTo(expected);
        assertThat(ArrowLibrary.read(path(segment)).columns()).isEqualTo(expected);
    }

    @Test
    void lz4FramesAroundTheBlockSizeAreStandard() throws IOException {
        BufferCodec codec = new BufferCodec(Compression.LZ4);
        for (int length : new int[] {1, 13, (4 << 20) - 1, 4 << 20, (4 << 20) + 1, 9 << 20}) {
            byte[] noise = Values.noise(length, random).getBytes(ISO_8859_1);
            for (byte[] plain : List.of(noise, new byte[length])) {
                byte[] packed = codec.compress(plain, length);
                try (var frame = new LZ4FrameInputStream(new ByteArrayInputStream(packed, 8, packed.length - 8))) {
                    assertThat(Arrays.mismatch(frame.readAllBytes(), plain)).isEqualTo(-1);
                }
                assertThat(Arrays.mismatch(BufferCodec.decompress(Compression.LZ4, packed, 0, packed.length), plain))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void aDictionaryThatFillsStartsANewSegment() throws IOException {
        List<ColumnBatch> batches = IntStream.range(0, 12)
                .mapToObj(batch -> batchOf(
                        VARCHAR,
                        IntStream.range(0, 6000)
                                .mapToObj(row -> batch + "-" + row / 2)
                                .toList()))
                .toList();

        assertThat(roundTrip(text, batches)).extracting(Segment::rows).containsExactly(60_000L, 12_000L);
    }

    @Test
    void textThatTurnsVariedStartsANewSegment() throws IOException {
        List<String> varied = IntStream.range(0, 500).mapToObj(row -> "v" + row).toList();
        List<ColumnBatch> batches = Stream.of(nCopies(8, "a"), varied, Arrays.asList("b", null, "b", "b"))
                .map(values -> batchOf(VARCHAR, values))
                .toList();

        assertThat(roundTrip(text, batches)).extracting(Segment::rows).containsExactly(8L, 504L);
    }

    @Test
    void theValuesOfRejectedRowsReachNoDictionary() throws IOException {
        for (String kept : Arrays.asList("kept", null)) {
            List<String> values = new ArrayList<>(nCopies(10, kept));
            values.add(0, "removed");
            values.add("truncated");
            ColumnBatch batch = batchOf(VARCHAR, values);
            batch.truncate(11);
            batch.remove(0, BitSet.valueOf(new long[] {1}));

            Segment segment = roundTripWithArrow(text, List.of(batch));

            TextColumn read =
                    (TextColumn) read(List.of(segment), text.columns()).get(0).column(0);
            assertThat(read.isCoded()).isTrue();
            assertThat(read.strings().size()).isEqualTo(kept == null ? 0 : 1);
        }
    }

    @Test
    void rangesAreTheBoundsOfTheValuesWhateverTheBatches() throws IOException {
        Table table = table(Compression.LZ4, EVERY_TYPE);
        for (int i = 0; i < 40; i++) {
            int most = 2 + i;
            roundTrip(
                    table,
                    List.of(randomBatch(table, random.nextInt(1, most)), randomBatch(table, random.nextInt(most))));
        }
    }

    @Test
    void chosenColumnsComeInTheOrderAskedAndOneThatIsLackingAsNulls() throws IOException {
        Table table = table(
                Compression.LZ4,
                Stream.concat(EVERY_TYPE.stream(), Stream.of(VARCHAR)).toList());
        List<ColumnBatch> batches = List.of(randomBatch(table, 3000), randomBatch(table, 3000));
        List<List<Object>> all = values(batches, table.columns());
        List<Segment> segments = write(table, batches);
        TableColumn added = new TableColumn(99, "C0", VARCHAR, true);
        List<TableColumn> chosen =
                List.of(table.columns().get(12), added, table.columns().get(1));

        assertThat(values(read(segments, chosen), chosen))
                .isEqualTo(List.of(all.get(12), nCopies(6000, null), all.get(1)));
        assertThat(read(segments, List.of())).extracting(ColumnBatch::rows).containsExactly(3000, 3000);
        assertThat(segments.get(0).range(added)).isEmpty();
    }

    @Test
    void fromARemoteStoreTheColumnsAreFetchedAheadAndNoBatchWaitsForARequestOfItsOwn() throws IOException {
        Table table = table(Compression.LZ4, EVERY_TYPE);
        List<ColumnBatch> batches =
                Stream.generate(() -> randomBatch(table, 500)).limit(30).toList();
        List<List<Object>> expected = values(batches, table.columns());
        List<Segment> segments = write(table, batches);
        Thread reading = Thread.currentThread();
        AtomicInteger waitedFor = new AtomicInteger();
        ObjectStore folder = new FolderStore();
        var remote = (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    waitedFor.addAndGet(
                            method.getName().equals("open")
                                            && Thread.currentThread().equals(reading)
                                    ? 1
                                    : 0);
                    return method.getName().equals("isRemote") ? true : method.invoke(folder, arguments);
                });
        String path = store.warehouse().locate(segments.get(0)).key();
        var warehouse = new Warehouse(
                remote, path.substring(0, path.length() - segments.get(0).key().length()));

        List<ColumnBatch> read = new ArrayList<>();
        for (Segment segment : segments) {
            SegmentReader reader = warehouse.read(segment, table.columns());
            for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
                read.add(batch);
            }
        }

        assertThat(values(read, table.columns())).isEqualTo(expected);
        assertThat(waitedFor.get()).isLessThanOrEqualTo(4 * segments.size());
    }

    @Test
    void runsOfOneLoadAreJoinedAndEmptyOnesDropped() throws IOException {
        try (SegmentWriter writer = writer(text)) {
            EncodedBatch batch = new BatchEncoder(text).encode(batchOf(VARCHAR, nCopies(4, "a")));
            writer.append(batch, List.of(new RowRun(1, 0, 1), new RowRun(2, 1, 0), new RowRun(3, 1, 3)));
            writer.append(batch, 3);

            assertThat(writer.finish().get(0).runs()).containsExactly(new RowRun(1, 0, 1), new RowRun(3, 1, 7));
        }
    }

    @Test
    void runsThatMissOrRepeatARowAreRefused() throws IOException {
        try (SegmentWriter writer = writer(text)) {
            EncodedBatch batch = new BatchEncoder(text).encode(batchOf(VARCHAR, nCopies(4, "a")));
            for (RowRun second : List.of(new RowRun(2, 2, 1), new RowRun(2, 1, 3), new RowRun(2, 3, 1))) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> writer.append(batch, List.of(new RowRun(1, 0, 2), second)));
            }
        }
    }

    private static Segment roundTripWithArrow(Table table, List<ColumnBatch> batches) throws IOException {
        List<Segment> segments = roundTrip(table, batches);
        assertThat(segments).hasSize(1);
        assertThat(ArrowLibrary.read(path(segments.get(0))).columns()).isEqualTo(values(batches, table.columns()));
        return segments.get(0);
    }

    /** Checks the values that are read back, and each segment's ranges. */
    private static List<Segment> roundTrip(Table table, List<ColumnBatch> batches) throws IOException {
        List<List<Object>> expected = values(batches, table.columns());
        List<Segment> segments = write(table, batches);
        assertThat(values(read(segments, table.columns()), table.columns())).isEqualTo(expected);
        for (Segment segment : segments) {
            for (TableColumn column : table.columns()) {
                List<Object> values = values(read(List.of(segment), List.of(column)), List.of(column))
                        .get(0);
                LongSummaryStatistics keys = values.stream()
                        .filter(Objects::nonNull)
                        .mapToLong(value -> key(column.type(), value))
                        .summaryStatistics();
                assertThat(segment.range(column))
                        .contains(new ColumnRange(
                                column.id(), values.size() - keys.getCount(), keys.getMin(), keys.getMax()));
            }
        }
        return segments;
    }

    private static long key(ColumnType type, Object value) {
        if (value instanceof String string) {
            byte[] bytes = string.getBytes(type instanceof ColumnType.Binary ? ISO_8859_1 : UTF_8);
            return ColumnRange.keyOf(bytes, 0, bytes.length);
        }
        if (value instanceof BigInteger digits) {
            return ColumnRange.keyOf(digits);
        }
        if (value instanceof Double real) {
            return ColumnRange.keyOf(real);
        }
        return value instanceof Boolean bool ? Boolean.compare(bool, false) : ((Number) value).longValue();
    }
}
