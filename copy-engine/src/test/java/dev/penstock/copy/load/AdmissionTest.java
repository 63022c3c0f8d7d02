package dev.penstock.copy.load;

import static dev.penstock.store.definitions.Pipe.OnFileChange.APPEND;
import static dev.penstock.store.definitions.Pipe.OnFileChange.HOLD;
import static dev.penstock.store.definitions.Pipe.OnFileChange.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.LoadStatus;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest extends SiteTest {
    private static final String FILE = "a.csv";

    @BeforeEach
    void loadTheFirstVersion() throws IOException {
        assertThat(status(site.announce(HOLD, site.write(FILE, "1,a\n")))).isEqualTo(LoadStatus.LOADED);
    }

    @Test
    void theSameBytesLoadOnceWhateverTheirEtag() throws IOException {
        assertThat(site.announce(APPEND, FILE)).isInstanceOf(FileOutcome.AlreadyLoaded.class);
        assertThat(site.announce(APPEND, site.write(FILE, "1,a\n"))).isInstanceOf(FileOutcome.AlreadyLoaded.class);
        assertThat(site.copy("", site.write(FILE, "1,a\n")).get(0)).isInstanceOf(FileOutcome.AlreadyLoaded.class);
        assertThat(site.rows()).containsExactly("1|a");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 1 << 16})
    void aGrownFileAddsItsNewRecordsAndReplacesOneThatItLengthens(int sliceBytes) throws IOException {
        site.slices(sliceBytes);
        site.announce(HOLD, site.write(FILE, "1,a\n2,b"));
        site.copy("", site.write(FILE, "1,a\n2,bc\n3,d\n"));
        assertThat(site.rows()).containsExactly("1|a", "2|bc", "3|d");
    }

    @ParameterizedTest
    @CsvSource({"APPEND, 1|a 2|b", "REPLACE, 2|b"})
    void aHeldFileIsTakenUpOnceThePipeNoLongerHolds(Pipe.OnFileChange onChange, String rows) throws IOException {
        assertThat(status(site.announce(HOLD, site.write(FILE, "2,b\n")))).isEqualTo(LoadStatus.HELD);
        assertThat(site.announce(HOLD, FILE)).isInstanceOf(FileOutcome.AlreadySetAside.class);
        assertThat(site.rows()).containsExactly("1|a");
        site.announce(onChange, FILE);
        assertThat(site.rows()).containsExactly(rows.split(" "));
        assertThat(site.store.setAside().countUnresolved()).isEmpty();
    }

    @Test
    void replaceEndsOnTheLastGoodContent() throws IOException {
        site.announce(REPLACE, site.write(FILE, "2,b\n"));
        site.announce(REPLACE, site.write(FILE, "1,a\n"));
        site.announce(REPLACE, site.write(FILE, "x,c\n"));
        assertThat(site.rows()).containsExactly("1|a");
    }

    @Test
    void aCopyLoadsChangedContentAndWithForceAnything() throws IOException {
        site.copy("", site.write(FILE, "2,b\n"));
        site.copy("FORCE = TRUE", FILE);
        assertThat(site.rows()).containsExactly("1|a", "2|b", "2|b");
    }

    @Test
    void onlyACopyLoadsAFileIntoARecreatedTable() throws IOException {
        site.table("id INT, name VARCHAR");
        site.announce(APPEND, site.write(FILE, "1,a\n"));
        assertThat(site.rows()).isEmpty();
        site.copy("", FILE);
        site.copy("", FILE);
        assertThat(site.rows()).containsExactly("1|a");
    }

    @Test
    void aMissingFileLoadsIfItComesBack() throws IOException {
        assertThat(status(site.announce(HOLD, "b.csv"))).isEqualTo(LoadStatus.MISSING);
        site.announce(HOLD, site.write("b.csv", "2,b\n"));
        assertThat(site.rows()).containsExactly("1|a", "2|b");
    }

    @Test
    void aLoadedFileThatWasClearedAwayIsMissingOnlyToALoadThatWantsItAgain() throws IOException {
        Files.delete(site.path(FILE));
        site.sizeHint = size -> 4;
        assertThat(site.announce(HOLD, FILE)).isInstanceOf(FileOutcome.AlreadyLoaded.class);
        assertThat(status(site.copy("FORCE = TRUE", FILE).get(0))).isEqualTo(LoadStatus.MISSING);
    }

    @Test
    void aFailedFileIsLeftAloneUntilItIsCorrected() throws IOException {
        assertThat(status(site.announce(HOLD, site.write("b.csv", "x,b\n")))).isEqualTo(LoadStatus.LOAD_FAILED);
        assertThat(site.announce(APPEND, "b.csv")).isInstanceOf(FileOutcome.AlreadySetAside.class);
        site.announce(HOLD, site.write("b.csv", "2,b\n"));
        assertThat(site.rows()).containsExactly("1|a", "2|b");
    }
}
