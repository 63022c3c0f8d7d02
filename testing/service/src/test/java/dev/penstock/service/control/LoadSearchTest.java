package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadSearchTest extends DaemonTest {
    @Test
    void likeAndStatusChooseAmongWaitingFilesAndTheHistory() throws IOException {
        penstock.start(setup(FOLDER) + "  CREATE PIPE p AS COPY INTO t FROM @s;");
        penstock.land("Mon_1.csv", "1,a\n");
        penstock.land("mon!1%.csv", "x,b\n");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitLoads("Mon_1.csv LOADED", "mon!1%.csv LOAD_FAILED");
        penstock.rows("ALTER PIPE p RELOAD FILES = ('Mon_1.csv')");
        penstock.awaitLoads("Mon_1.csv REPLACED", "Mon_1.csv LOADED", "mon!1%.csv LOAD_FAILED");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.land("mon-2.csv", "3,c\n");
        penstock.rows("ALTER PIPE p REFRESH");
        eventually(() -> assertThat(found("STATUS = QUEUED")).containsExactly("mon-2.csv QUEUED"));

        assertThat(found("LIKE '%/MON%' LIMIT 2")).containsExactly("mon-2.csv QUEUED", "Mon_1.csv LOADED");
        assertThat(found("LIKE '%/mon_1%.csv'")).hasSize(3);
        assertThat(found("LIKE '%/mon\\\\_1%' IN PIPE p")).containsExactly("Mon_1.csv LOADED", "Mon_1.csv REPLACED");
        assertThat(found("LIKE '%n!1\\\\%.csv'")).containsExactly("mon!1%.csv LOAD_FAILED");
        assertThat(found("LIKE 'mon%'")).isEmpty();
        assertThat(found("IN TABLE t STATUS = loaded")).containsExactly("Mon_1.csv LOADED");
        assertThat(found("STATUS = (QUEUED, LOAD_FAILED) CURRENT"))
                .containsExactly("mon-2.csv QUEUED", "mon!1%.csv LOAD_FAILED");
        String replaced =
                penstock.rows("SHOW LOADS STATUS = REPLACED", "load_id").get(0);
        assertThat(found("LOAD_ID = " + replaced)).containsExactly("Mon_1.csv REPLACED");
        assertThat(found("CURRENT LOAD_ID = " + replaced)).isEmpty();
        assertThat(found("STATUS = REPLACED")).containsExactly("Mon_1.csv REPLACED");
        assertThat(penstock.refusal("SHOW LOADS STATUS = FAILED")).contains("STATUS takes", "LOAD_FAILED");
        assertThat(penstock.refusal("SHOW LOADS IN PIPE q STATUS = HELD")).contains("does not exist");

        penstock.rows("DROP TABLE t");
        assertThat(found("IN TABLE t STATUS = HELD")).isEmpty();
    }

    @Test
    void aFileOfAnInternalStageIsFoundByItsShownNameAndItsLoadGivesOnlyItsOwnRejectedRows() throws IOException {
        penstock.start(setup("") + "  CREATE TABLE other (id INT);\n  CREATE STAGE uploads;\n");
        for (String name : List.of("a", "b")) {
            penstock.send(penstock.loggedIn("/api/v2/stage-files/content?location=@uploads/d/" + name + ".csv")
                    .PUT(BodyPublishers.ofString("1,good\n" + name + ",bad\n")));
        }
        penstock.rows("COPY INTO t FROM @uploads ON_ERROR = CONTINUE");

        assertThat(found("LIKE '%upload%'")).hasSize(2);
        assertThat(found("LIKE '%DS/d/b%'")).containsExactly("b.csv PARTIALLY_LOADED");
        String show = "SHOW LOADS LIKE 'uploads/d/a.csv'";
        assertThat(penstock.rows(show, "stage_path")).containsExactly("@MAIN.PUBLIC.UPLOADS/d/a.csv");
        String load = "LOAD_ID => " + penstock.rows(show, "load_id").get(0);
        assertThat(penstock.rows("SELECT rejected_record FROM TABLE(VALIDATE(t, " + load + "))"))
                .containsExactly("a,bad");
        assertThat(penstock.refusal("SELECT * FROM TABLE(VALIDATE(other, " + load + "))"))
                .contains("No load into MAIN.PUBLIC.OTHER");
        assertThat(penstock.refusal("SELECT * FROM TABLE(VALIDATE(t, JOB_ID => '_last', " + load + "))"))
                .contains("not both");
    }

    private List<String> found(String clauses) throws IOException {
        return penstock.rows("SHOW LOADS " + clauses, "file", "status").stream()
                .map(line -> line.substring(line.lastIndexOf('/') + 1))
                .toList();
    }
}
