package dev.penstock.store.segments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.Table.Compression;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedSegmentTest extends SegmentFixture {
    private static final List<ColumnType> TYPES =
            List.of(ColumnType.Whole.INT, ColumnType.Text.VARCHAR, ColumnType.Binary.BINARY);

    private final Table table = table(Compression.LZ4, TYPES);

    @ParameterizedTest
    @EnumSource
    void aFlippedBitAnywhereIsReportedOrChangesNoValue(Compression compression) throws IOException {
        Table compressed = table(compression, TYPES);
        List<ColumnBatch> batches = List.of(randomBatch(compressed, 20));
        List<List<Object>> expected = values(batches, table.columns());
        List<Segment> segments = write(compressed, batches);
        byte[] intact = Files.readAllBytes(path(segments.get(0)));
        try (RandomAccessFile file = new RandomAccessFile(path(segments.get(0)).toFile(), "rw")) {
            for (int at = 0; at < intact.length; at++) {
                file.seek(at);
                file.write(intact[at] ^ (1 << random.nextInt(8)));
                try {
                    assertThat(values(read(segments, table.columns()), table.columns()))
                            .as("byte %d", at)
                            .isEqualTo(expected);
                } catch (StoreException e) {
                    assertThat(e).hasMessageContaining(segments.get(0).key() + " is damaged");
                }
                file.seek(at);
                file.write(intact[at]);
            }
        }
    }

    @Test
    void aSegmentThatIsCutZeroedOrGoneIsNamed() throws IOException {
        Segment segment = write(table, List.of(randomBatch(table, 20))).get(0);
        byte[] intact = Files.readAllBytes(path(segment));

        Files.write(path(segment), Arrays.copyOf(intact, intact.length - 1));
        assertRefused(segment, "has the wrong size");
        Files.write(path(segment), new byte[intact.length]);
        assertRefused(segment, "is damaged");
        Files.delete(path(segment));
        assertRefused(segment, "is missing");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Segment segment = write(table, List.of(randomBatch(table, 1))).get(0);
        byte[] bytes = Files.readAllBytes(path(segment));
        int footerEnd = bytes.length - 10;
        int footer = footerEnd - Bytes.getInt(bytes, footerEnd);
        String stringOfOne = "\1\0\0\0" + "1\0";
        bytes[new String(bytes, ISO_8859_1).indexOf(stringOfOne, footer) + 4] = '2';
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, footer, footerEnd - 4 - footer);
        Bytes.setInt(bytes, footerEnd - 4, (int) checksum.getValue());
        Files.write(path(segment), bytes);

        assertRefused(segment, "has format version 2, and this release reads up to 1");
    }

    private void assertRefused(Segment segment, String reason) {
        assertThatThrownBy(() -> read(List.of(segment), table.columns()))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(path(segment).toString(), reason);
    }
}
