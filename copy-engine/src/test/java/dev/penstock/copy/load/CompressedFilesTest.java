package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.penstock.copy.parquet.PagesTest;
import dev.penstock.store.history.LoadStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressedFilesTest extends SiteTest {
    private static final String CONTINUE = "ON_ERROR = CONTINUE ";

    enum Codec {
        GZIP,
        ZSTD,
        BZ2,
        DEFLATE,
        RAW_DEFLATE;

        byte[] pack(String text) throws IOException {
            return pack(text.getBytes(UTF_8));
        }

        byte[] pack(byte[] content) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = switch (this) {
                case GZIP -> new GZIPOutputStream(packed);
                case ZSTD -> new ZstdOutputStream(packed).setChecksum(true);
                case BZ2 -> new BZip2CompressorOutputStream(packed, 1);
                case DEFLATE, RAW_DEFLATE -> new DeflaterOutputStream(packed, new Deflater(6, this == RAW_DEFLATE));
            }) {
                out.write(content);
            }
            return packed.toByteArray();
        }

        String options() {
            return CONTINUE + (this == RAW_DEFLATE ? format("COMPRESSION = RAW_DEFLATE") : "");
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyMemberLoadsWhateverTheFileIsNamed(Codec codec) throws IOException {
        String csv = numbered(40_000);
        site.copy(
                codec.options(), site.write("small.csv", ArrayUtils.addAll(codec.pack("1,a\n2,"), codec.pack("b\n"))));
        site.copy(codec.options(), site.write("large.gzip", ArrayUtils.addAll(codec.pack(csv), codec.pack(csv))));
        site.copy("", site.write("plain.gz", "3,c\n"));
        assertThat(site.rows()).isEqualTo(rowsOf("1,a\n2,b\n" + csv + csv + "3,c\n"));
    }

    @ParameterizedTest
    @EnumSource
    void aFileCutAnywhereButBetweenMembersLoadsNoRow(Codec codec) throws IOException {
        byte[] member = codec.pack(numbered(20));
        byte[] both = ArrayUtils.addAll(member, member);
        List<String> names = new ArrayList<>();
        for (int length = 1; length < both.length; length++) {
            if (length != member.length) {
                names.add(site.write("cut" + length, Arrays.copyOf(both, length)));
            }
        }
        assertThat(site.copy(codec.options(), names.toArray(String[]::new)))
                .allMatch(file -> status(file) == LoadStatus.LOAD_FAILED);
        assertThat(site.rows()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD", "BZ2", "DEFLATE"})
    void aDamagedSecondMemberFailsTheFileUnlessItsContentIsUnharmed(Codec codec) throws IOException {
        byte[] member = codec.pack(numbered(20));
        String[] names = new String[member.length];
        for (int at = 0; at < member.length; at++) {
            byte[] damaged = member.clone();
            damaged[at] ^= 0x55;
            names[at] = site.write("damaged" + at, ArrayUtils.addAll(member, damaged));
        }
        LoadResult result = site.run("COPY INTO t FROM @s " + CONTINUE, names);
        assertThat(site.rowsByFile(result))
                .isSubsetOf(List.of(List.of(), rowsOf(numbered(20).repeat(2))));
        assertThat(error(result.files().get(0).line().orElseThrow())).contains("not whole " + codec, "damaged");
    }

    @Test
    void zstdMayStartWithAFrameThatIsToBeSkipped() throws IOException {
        site.load("", ArrayUtils.addAll(new byte[] {0x50, 0x2A, 0x4D, 0x18, 1, 0, 0, 0, 9}, Codec.ZSTD.pack("1,a\n")));
        assertThat(site.rows()).containsExactly("1|a");
    }

    @Test
    void aLargeFileThatIsCutShortLeavesNothingBehind() throws IOException {
        byte[] packed = Codec.GZIP.pack(numbered(200_000));
        assertThat(error(site.load(CONTINUE, Arrays.copyOf(packed, packed.length - 3))))
                .contains("cut short");
        assertThat(site.segmentFiles()).isEmpty();
    }

    @Test
    void aSmallFileThatUnpacksToAGreatDealLoadsOnce() throws IOException {
        site.copy(
                "",
                site.write("a", "1,a\n"),
                site.write("b", Codec.GZIP.pack("2,b\n".repeat(600_000))),
                site.write("c", "3,c\n"));
        assertThat(site.rows().stream().collect(Collectors.groupingBy(row -> row, Collectors.counting())))
                .isEqualTo(Map.of("1|a", 1L, "2|b", 600_000L, "3|c", 1L));
    }

    @Test
    void otherKindsOfFileAreRefusedAsWhatTheyAre() throws IOException {
        assertThat(error(site.load("", "PK\3\4rest"))).contains("zip archive or an xlsx");
        assertThat(error(site.load("", "PAR1\25rest"))).contains("Parquet");
        assertThat(error(site.load(format("COMPRESSION = GZIP"), "1,a\n"))).contains("leave COMPRESSION out");
    }

    @Test
    void compressionInsideCompressionIsUndone() throws IOException {
        byte[] twice = Codec.GZIP.pack(ArrayUtils.addAll(Codec.GZIP.pack("1,a\n"), Codec.GZIP.pack("2,b\n")));
        site.load("", twice);
        site.load(format("COMPRESSION = GZIP"), twice);
        assertThat(site.rows()).containsExactly("1|a", "2|b", "1|a", "2|b");
        assertThat(error(site.load("", Codec.ZSTD.pack(Codec.GZIP.pack(Codec.GZIP.pack(twice))))))
                .contains("more than 4 times");
    }

    @Test
    void zlibOfEveryLevelLoadsAndTextThatStartsLikeItStaysText() throws IOException {
        for (int level = 0; level <= 9; level++) {
            for (String csv : List.of("1,a\n", numbered(500))) {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream out = new DeflaterOutputStream(packed, new Deflater(level))) {
                    out.write(csv.getBytes(UTF_8));
                }
                assertThat(site.load("", packed.toByteArray()).rows().loaded())
                        .isEqualTo(csv.lines().count());
            }
        }
        site.table("name VARCHAR");
        site.load("", "x^2\n");
        assertThat(site.rows()).containsExactly("x^2");
    }

    @Test
    void zstdMayHaveALongWindow() throws IOException {
        byte[] packed = Codec.ZSTD.pack(numbered(10));
        // The window's descriptor, as zstd --long=28 writes it for a stream.
        packed[5] = (byte) ((28 - 10) << 3);
        assertThat(site.load("", packed).rows().loaded()).isEqualTo(10);
    }

    @Test
    void zerosMayFollowAGzipFileButNotStandInsideIt() throws IOException {
        byte[] member = Codec.GZIP.pack("1,a\n");
        byte[] padded = Arrays.copyOf(member, 512);
        site.load("", padded);
        assertThat(error(site.load("", ArrayUtils.addAll(padded, member)))).contains("damaged");
        assertThat(site.rows()).containsExactly("1|a");
    }

    @Test
    void aParquetPageThatTheMemoryCannotHoldIsRefusedByTheLimit() throws IOException {
        site.table("c INT");
        site.workers(64 << 20, 1 << 16);
        String options = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format("TYPE = PARQUET");
        assertThat(site.load(options, PagesTest.fileThatUnpacksTo(8 << 20))
                        .rows()
                        .loaded())
                .isEqualTo(10);
        assertThat(error(site.load(options, PagesTest.fileThatUnpacksTo(33 << 20))))
                .contains("the limit is 32 MiB", "memory");
    }
}
