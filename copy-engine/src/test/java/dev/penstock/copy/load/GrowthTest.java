package dev.penstock.copy.load;

import static dev.penstock.store.definitions.Pipe.OnFileChange.HOLD;
import static dev.penstock.store.definitions.Pipe.OnFileChange.REPLACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that grows after it was loaded. */
class GrowthTest extends SiteTest {
    private static final String FILE = "g.csv";

    /** The first row is deleted at the start, so a load that fell back on reading the whole file would show. */
    @ParameterizedTest
    @CsvSource({"CSV, 7", "CSV, 65536", "JSON, 40", "JSON, 65536", "GZIP, 64", "GZIP, 65536"})
    void growingAtAnyByteEndsAsOneLoadOfTheWholeWould(String kind, int sliceBytes) throws IOException {
        long seed = Long.getLong("seed", 1) + sliceBytes;
        Random random = new Random(seed);
        site.slices(sliceBytes);
        String options = "ON_ERROR = CONTINUE "
                + (kind.equals("JSON")
                        ? format("TYPE = JSON") + " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE"
                        : format("SKIP_HEADER = 1"));
        String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
        StringBuilder text = new StringBuilder(kind.equals("JSON") ? "" : "id,name" + lineEnd);
        List<String> expected = new ArrayList<>();
        int loaded = 0;
        for (int id = 0; id < 60; id++) {
            boolean bad = id > 1 && random.nextInt(8) == 0;
            String number = (bad ? "x" : "") + id;
            String name = "n".repeat(1 + random.nextInt(9));
            text.append(
                            kind.equals("JSON")
                                    ? "{\"id\":\"" + number + "\",\"name\":\"" + name + "\"}"
                                    : number + "," + name)
                    .append(lineEnd);
            if (id > 0 && !bad) {
                expected.add(id + "|" + name);
            }
            loaded = id == 1 ? text.length() : loaded;
        }

        ByteArrayOutputStream file = new ByteArrayOutputStream();
        append(file, kind, text.substring(0, loaded));
        site.copy(options, site.write(FILE, file.toByteArray()));
        site.deleteFirstRow();
        while (loaded < text.length()) {
            int end = Math.min(text.length(), loaded + 1 + random.nextInt(random.nextBoolean() ? 4 : 80));
            append(file, kind, text.substring(loaded, end));
            loaded = end;
            FileOutcome outcome =
                    site.copy(options, site.write(FILE, file.toByteArray())).get(0);
            assertThat(status(outcome))
                    .as("seed %d, after: %s", seed, text.substring(0, end))
                    .isNotEqualTo(LoadStatus.HELD);
        }
        assertThat(site.rows()).as("seed %d", seed).isEqualTo(expected);
    }

    @Test
    void aLoadCountsAndNumbersOnlyItsNewRecords() throws IOException {
        site.table("id INT, line INT");
        String copy = "COPY INTO t FROM (SELECT $1, METADATA$FILE_ROW_NUMBER FROM @s) ON_ERROR = CONTINUE";
        site.run(copy, site.write(FILE, "7\nx\n"));
        Load load = site.run(copy, site.write(FILE, "7\nx\n8\ny\n"))
                .files()
                .get(0)
                .line()
                .orElseThrow();

        assertThat(load.rows()).isEqualTo(new RowCounts(2, 1, 1));
        assertThat(load.error().line()).isEqualTo(4);
        assertThat(load.notes()).isEqualTo("Resumed after record 2.");
        assertThat(site.rows()).containsExactly("7|1", "8|3");
    }

    @Test
    void growthInsideARecordWhoseRowWasDeletedIsHeldWhateverThePipesSetting() throws IOException {
        site.announce(REPLACE, site.write(FILE, "1,an"));
        site.deleteFirstRow();
        Load load = site.announce(REPLACE, site.write(FILE, "1,ann\n2,bob\n"))
                .line()
                .orElseThrow();

        assertThat(load.status()).isEqualTo(LoadStatus.HELD);
        assertThat(error(load)).contains("grew inside record 1", "RELOAD");
        assertThat(site.announce(REPLACE, FILE)).isInstanceOf(FileOutcome.AlreadySetAside.class);
        assertThat(site.rows()).isEmpty();
    }

    @Test
    void aRecreatedTableGetsOnlyNewRecordsFromAPipeAndTheRestFromACopy() throws IOException {
        site.announce(HOLD, site.write(FILE, "1,a\n"));
        site.table("id INT, name VARCHAR");
        site.announce(HOLD, site.write(FILE, "1,a\n2,b\n"));
        assertThat(site.rows()).containsExactly("2|b");

        site.copy("", FILE);
        site.copy("", FILE);
        assertThat(site.rows()).containsExactly("1|a", "2|b");
    }

    @ParameterizedTest
    @ValueSource(ints = {12, 1 << 16})
    void whenNewRecordsChangeHowOldOnesReadTheFileLoadsAgainUnlessThatWouldUndoADelete(int sliceBytes)
            throws IOException {
        site.slices(sliceBytes);
        site.table("id INT, amount FLOAT");
        String options = format("FIELD_DELIMITER = ';'");
        site.copy(options, site.write(FILE, "1;1.500\n"));
        assertThat(site.rows()).containsExactly("1|1.5");
        site.copy(options, site.write(FILE, "1;1.500\n2;2,5\n3;3,25\n"));
        assertThat(site.rows()).containsExactly("1|1500.0", "2|2.5", "3|3.25");

        site.deleteFirstRow();
        FileOutcome held = site.copy(
                        format("FIELD_DELIMITER = ';' SKIP_HEADER = 1"),
                        site.write(FILE, "1;1.500\n2;2,5\n3;3,25\n4;4,5\n"))
                .get(0);
        assertThat(error(held.line().orElseThrow())).contains("earlier records now read differently");
        assertThat(site.rows()).containsExactly("2|2.5", "3|3.25");
    }

    private static void append(ByteArrayOutputStream file, String kind, String text) throws IOException {
        try (OutputStream member = kind.equals("GZIP") ? new GZIPOutputStream(file) : file) {
            member.write(text.getBytes(UTF_8));
        }
    }
}
