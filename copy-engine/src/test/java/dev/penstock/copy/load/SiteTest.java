package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a site of its own, with a table of a number and a text. */
abstract class SiteTest {
    static final ReadSettings SNOWFLAKE = new ReadSettings(ZoneOffset.UTC, 1 << 20, 100, true);

    Site site;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        site = new Site(folder);
        site.table("id INT, name VARCHAR");
    }

    @AfterEach
    void close() {
        site.close();
    }

    static String format(String options) {
        return "FILE_FORMAT = (" + options + ")";
    }

    /** So many rows for that table. */
    static String numbered(int rows) {
        return IntStream.range(0, rows).mapToObj(row -> row + ",n" + row + "\n").collect(Collectors.joining());
    }

    static List<String> rowsOf(String plainCsv) {
        return plainCsv.replace(',', '|').lines().toList();
    }

    static LoadStatus status(FileOutcome file) {
        return file.line().orElseThrow().status();
    }

    /** Line, character, column and message. */
    static String error(Load load) {
        LoadError error = Objects.requireNonNull(load.error(), "no error");
        return error.line() + ":" + error.character() + " " + (error.column() == null ? "" : error.column() + " ")
                + error.message();
    }

    /** The file adds just these rows, whether it is cut up or read whole. */
    Load reads(String options, String content, String... expected) throws IOException {
        int before = site.rows().size();
        List<Load> loads = cutUpAndWhole(options, content);
        assertThat(loads)
                .allSatisfy(load -> assertThat(load.error()).as(content).isNull());
        assertThat(site.rows().stream().skip(before))
                .as(content)
                .containsExactlyElementsOf(
                        Stream.of(expected, expected).flatMap(Stream::of).toList());
        return loads.get(0);
    }

    void fails(String options, String content, String expected) throws IOException {
        for (Load load : cutUpAndWhole(options, content)) {
            assertThat(load.status()).as(content).isEqualTo(LoadStatus.LOAD_FAILED);
            assertThat(error(load)).as(content).startsWith(expected);
        }
    }

    private List<Load> cutUpAndWhole(String options, String content) throws IOException {
        site.slices(3);
        Load cutUp = site.load(format(options), content);
        site.slices(1 << 16);
        return List.of(cutUp, site.load(format(options), content));
    }
}
