package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.store.history.Load;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest extends SiteTest {
    private static final String CONTINUE = "ON_ERROR = CONTINUE ";

    @Test
    void aQuoteThatIsNeverClosedIsNamedByItsLine() throws IOException {
        site.settings = new ReadSettings(ZoneOffset.UTC, 200_000);
        Load load = site.load(CONTINUE, numbered(30_000) + "1,\"open\n" + numbered(200_000));
        assertThat(error(load)).startsWith("30001:3 The quote that opens").contains("max-record-size (200000 bytes)");
        assertThat(site.segmentFiles()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 2000, 1 << 16})
    void anyLinePastTheLimitFailsItsFile(int sliceBytes) throws IOException {
        site.slices(sliceBytes);
        site.settings = new ReadSettings(ZoneOffset.UTC, 1000);
        for (String line : List.of(
                "1," + "x".repeat(999),
                "1," + "x".repeat(5000),
                ",".repeat(5000),
                " ".repeat(5000),
                "1,\"a\"" + "x".repeat(5000))) {
            assertThat(error(site.load(CONTINUE, "1,a\n" + line + "\n2,b\n")))
                    .startsWith("2:1 The record is longer than max-record-size");
            assertThat(error(site.load(CONTINUE + format("SKIP_HEADER = 1"), line + "\n2,b\n")))
                    .startsWith("1:1 The record is longer");
        }
        assertThat(site.rows()).isEmpty();
        String longest = "1," + "x".repeat(998) + "\r\n";
        site.load(format("SKIP_HEADER = 1"), longest.repeat(4));
        assertThat(site.rows()).isEqualTo(rowsOf(longest.repeat(3)));
    }

    @Test
    void rowsOfOneMebibyteLoad() throws IOException {
        String csv = IntStream.range(0, 12)
                .mapToObj(row -> row + "," + String.valueOf(row % 10).repeat(1 << 20) + "\n")
                .collect(Collectors.joining());
        site.load("", csv);
        assertThat(site.rows().equals(rowsOf(csv))).isTrue();
    }

    @Test
    void manyTinyFilesOfTwoThousandColumnsShareOneSegment() throws IOException {
        site.workers(16 << 20, 1 << 20);
        site.table(IntStream.range(0, 2000)
                .mapToObj(i -> "c" + i + (i % 2 == 0 ? " INT" : " VARCHAR"))
                .collect(Collectors.joining(",")));
        List<String> lines = IntStream.range(0, 300)
                .mapToObj(file -> file + ",7".repeat(1999) + "\n")
                .toList();
        String[] names = new String[lines.size()];
        for (int file = 0; file < names.length; file++) {
            names[file] = site.write("f" + file, lines.get(file));
        }
        site.copy("", names);
        assertThat(site.rows()).isEqualTo(rowsOf(String.join("", lines)));
        assertThat(site.segmentFiles()).hasSize(1);
        assertThat(error(site.load("", "1,".repeat(30_000) + "1\n"))).contains("Number of columns in file (30001)");
    }

    @Test
    void aBadLastRowInAFileOfSeveralSegmentsLeavesNoRowAndNoFile() throws IOException {
        // Names that stop repeating outgrow the first segment's dictionary.
        String csv = "0,same\n".repeat(30_000) + numbered(150_000);
        assertThat(error(site.load("", csv + "x,last\n"))).startsWith("180001:1 ");
        assertThat(site.segmentFiles()).isEmpty();
        site.load("", csv);
        assertThat(site.segmentFiles()).hasSizeGreaterThan(1);
        assertThat(site.rows()).isEqualTo(rowsOf(csv));
    }

    /** The larger files fill a batch part of the way through. */
    @ParameterizedTest
    @ValueSource(ints = {2, 70_000})
    void aBadSmallFileTakesNoRowFromItsNeighbours(int rows) throws IOException {
        site.slices(8 << 20);
        String csv = numbered(rows);
        LoadResult result = site.run(
                "COPY INTO t FROM @s ON_ERROR = SKIP_FILE",
                site.write("a", "1,a\n"),
                site.write("bad", csv + "x,y\n"),
                site.write("b", ",b\n"),
                site.write("good", csv),
                site.write("c", "3;c\n"));
        assertThat(site.rowsByFile(result))
                .isEqualTo(List.of(List.of("1|a"), List.of(), List.of("∅|b"), rowsOf(csv), List.of("3|c")));
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 1L << 40})
    void aWrongOrUnknownSizeChangesNothing(long hint) throws IOException {
        site.sizeHint = size -> hint;
        site.copy("", site.write("small", "1,a\n"), site.write("empty", ""), site.write("large", numbered(20_000)));
        assertThat(site.rows()).isEqualTo(rowsOf("1,a\n" + numbered(20_000)));
    }

    @Test
    void severalLoadsAtOnceAllFinishOnATinyBudget() throws Exception {
        site.workers(8 << 10, 1 << 10);
        String large = numbered(2000) + "1," + "x".repeat(20_000) + "\n";
        List<Callable<?>> loads = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            String[] names = {
                site.write("small" + i, "1,a\n"),
                site.write("large" + i, large),
                site.write("other" + i, large.replace(',', ';'))
            };
            loads.add(() -> site.copy("", names));
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<?> load : loads.stream().map(threads::submit).toList()) {
            load.get();
        }
        threads.shutdown();
        assertThat(site.rows()).hasSize(6 * (1 + 2 * 2001));
    }
}
