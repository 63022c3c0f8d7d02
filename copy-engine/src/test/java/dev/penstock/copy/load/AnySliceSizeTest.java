package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.penstock.store.history.Load;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a file is cut, and which path it takes, must never show in what it loads. */
class AnySliceSizeTest extends SiteTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int FILES = Integer.getInteger("files", 25);
    private static final int[] SLICE_SIZES = {1, 2, 7, 24, 100};
    private static final String[] PIECES = {
        "a", "é", "😀", " ", "\"", "\"", "'", ",", "|", "¦", "\t", "\\", "\n", "\r", "\r\n", "<", ">"
    };
    private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

    /** A way to write CSV. An empty part is absent; an empty terminator is any line end. */
    record Style(String separator, String terminator, String quote, String escape, String bareEscape) {
        String options() {
            return "FIELD_DELIMITER = " + literal(separator) + " FIELD_OPTIONALLY_ENCLOSED_BY = " + literal(quote)
                    + " ESCAPE = " + literal(escape) + " ESCAPE_UNENCLOSED_FIELD = " + literal(bareEscape)
                    + (terminator.isEmpty() ? "" : " RECORD_DELIMITER = " + literal(terminator));
        }

        int width() {
            return separator.isEmpty() ? 1 : 3;
        }

        String write(String value, Random random) {
            String special = separator + (terminator.isEmpty() ? "\r\n" : terminator) + bareEscape;
            boolean plain = value.chars().noneMatch(character -> special.indexOf(character) >= 0)
                    && (quote.isEmpty() || !value.strip().startsWith(quote));
            if (!quote.isEmpty() && (value.isBlank() || random.nextBoolean() || (!plain && bareEscape.isEmpty()))) {
                String inner = escape.isEmpty() ? value : value.replace(escape, escape + escape);
                return quote + inner.replace(quote, (escape.isEmpty() ? quote : escape) + quote) + quote;
            }
            String bare = value;
            List<String> tokens = terminator.isEmpty()
                    ? List.of(bareEscape, separator, quote, "\r", "\n")
                    : List.of(bareEscape, separator, quote, terminator);
            for (String token : plain ? List.<String>of() : tokens) {
                bare = token.isEmpty() ? bare : bare.replace(token, bareEscape + token);
            }
            return bare;
        }

        private static String literal(String text) {
            return text.isEmpty() ? "NONE" : "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
        }
    }

    static List<Style> styles() {
        return List.of(
                new Style(",", "", "\"", "", ""),
                new Style("\t", "", "'", "\\", ""),
                new Style("¦", "", "\"", "\\", "\\"),
                new Style("|,", "<>", "\"", "", ""),
                new Style(",", "\r", "\"", "", ""),
                new Style("", "", "\"", "", ""),
                new Style("|", ">", "", "", "\\"));
    }

    @ParameterizedTest
    @MethodSource("styles")
    void randomTablesLoadAsTheyWereWritten(Style style) throws IOException {
        Random random = new Random(SEED);
        site.table(style.width() == 1 ? "x VARCHAR" : "x VARCHAR, y VARCHAR, w VARCHAR");
        List<List<String>> expected = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            List<String> rows = new ArrayList<>();
            names.add(site.write("f" + file, randomTable(style, random, rows)));
            expected.add(rows);
        }
        for (int sliceBytes : SLICE_SIZES) {
            assertThat(site.rowsByFile(loadAll(style.options(), sliceBytes, names)))
                    .as("slices of %d", sliceBytes)
                    .isEqualTo(expected);
        }
    }

    @Test
    void rfc4180InputAgreesWithFastCsv() throws IOException {
        Random random = new Random(SEED);
        site.table("x VARCHAR, y VARCHAR, w VARCHAR");
        Style style = styles().get(0);
        Supplier<String> field = () -> {
            // FastCSV misses an LF that follows a quoted value with a lone CR in it.
            String value = randomValue(style, random).replaceAll("\r(?!\n)", "");
            return value.matches("[^\",\\s][^\",\r\n]*") ? value : '"' + value.replace("\"", "\"\"") + '"';
        };
        String csv = Stream.generate(
                        () -> field.get() + "," + field.get() + "," + field.get() + pick(random, LINE_ENDS))
                .limit(3000)
                .collect(Collectors.joining());
        List<String> expected;
        try (var reader = CsvReader.builder().ofCsvRecord(csv)) {
            expected = reader.stream()
                    .map(record -> String.join("|", record.getFields()))
                    .toList();
        }
        for (int sliceBytes : new int[] {61, 5000, 1 << 20}) {
            assertThat(site.rowsByFile(loadAll("", sliceBytes, List.of(site.write("f", csv)))))
                    .containsExactly(expected);
        }
    }

    static Stream<String> formats() {
        return Stream.concat(
                Stream.of(
                        "",
                        "SKIP_HEADER = 1 TRIM_SPACE = TRUE",
                        "MULTI_LINE = FALSE ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE"),
                styles().stream().map(Style::options));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void randomBytesFareAsTheyDoInOneSlice(String options) throws IOException {
        Random random = new Random(SEED);
        site.table("x VARCHAR(4), y VARCHAR");
        List<String> names = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            String noise = IntStream.range(0, 8)
                    .mapToObj(line -> text(random, 4)
                            + pick(random, ",", ",", "|,", "\t", "¦", "|")
                            + text(random, 4)
                            + pick(random, "\n", "\r\n", "<>"))
                    .collect(Collectors.joining());
            byte[] bytes = noise.getBytes(UTF_8);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            names.add(site.write("f" + file, bytes));
        }
        List<String> whole = describe(loadAll(options, 1 << 16, names));
        for (int sliceBytes : SLICE_SIZES) {
            List<String> cut = describe(loadAll(options, sliceBytes, names));
            for (int file = 0; file < FILES; file++) {
                assertThat(cut.get(file))
                        .as("file %d in slices of %d", file, sliceBytes)
                        .isEqualTo(whole.get(file));
            }
        }
    }

    private LoadResult loadAll(String options, int sliceBytes, List<String> names) throws IOException {
        site.slices(sliceBytes);
        // A hint of 0 starts a file among the small ones, whatever its size.
        site.sizeHint = size -> (size + sliceBytes) % 2 == 0 ? size : 0;
        return site.run(
                "COPY INTO t FROM @s FORCE = TRUE ON_ERROR = CONTINUE " + format(options),
                names.toArray(String[]::new));
    }

    private List<String> describe(LoadResult result) throws IOException {
        List<List<String>> rows = site.rowsByFile(result);
        return IntStream.range(0, rows.size())
                .mapToObj(file -> {
                    Load load = result.files().get(file).line().orElseThrow();
                    return load.status() + " " + load.rows() + " " + load.error() + " " + rows.get(file)
                            + (load.status().addsRows() ? load.version() + load.notes() : "");
                })
                .toList();
    }

    private static String randomTable(Style style, Random random, List<String> rows) {
        StringBuilder csv = new StringBuilder();
        for (int row = random.nextInt(12); row > 0; row--) {
            List<String> values = Stream.generate(() -> randomValue(style, random))
                    .limit(style.width())
                    .toList();
            rows.add(String.join("|", values));
            csv.append(values.stream()
                    .map(value -> style.write(value, random))
                    .collect(Collectors.joining(style.separator())));
            csv.append(style.terminator().isEmpty() ? pick(random, LINE_ENDS) : style.terminator());
        }
        return csv.toString();
    }

    /** Without quotes an empty value cannot be written, nor with bare escapes a CR before a line end. */
    private static String randomValue(Style style, Random random) {
        return text(random, random.nextInt(20) == 0 ? 90 : 6)
                + (style.bareEscape().isEmpty() ? "" : "z");
    }

    private static String text(Random random, int maxPieces) {
        return Stream.generate(() -> pick(random, PIECES))
                .limit(random.nextInt(maxPieces))
                .collect(Collectors.joining());
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
