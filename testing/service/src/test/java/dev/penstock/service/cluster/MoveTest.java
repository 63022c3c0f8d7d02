package dev.penstock.service.cluster;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import dev.penstock.store.catalog.StoreException;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoveTest extends DaemonTest {
    private final SharedStore shared = new SharedStore();
    private final Bucket landing = new Bucket();
    private final String pipe = pipe(landing.stage(), "backfill: true");

    @ParameterizedTest
    @ValueSource(strings = {"both", "catalog", "warehouse", "catalog and folder"})
    void aMovedStoreKeepsItsRowsHistorySkipsAndSecretsAndLoadsNothingAgain(String keys) throws IOException {
        String target = switch (keys) {
            case "both" -> shared.both;
            case "catalog" -> shared.catalog;
            case "warehouse" -> shared.warehouse;
            default -> shared.catalog + "warehouse: {url: 'file://lake'}\n";
        };
        List<String> history = fillStore();
        penstock.configure(target + pipe);
        assertThat(run("move").err()).contains("in use by another Penstock");
        penstock.stop();
        assertThatThrownBy(penstock::start).hasMessageContaining("Run penstock move");

        Command moved = run("move");

        assertThat(moved.out()).as(moved.err()).contains("and 4 loads");
        assertThat(run("move").err()).contains("moved already");
        penstock.start();
        assertCarriesOn(history);
        assertThat(run("verify").out()).endsWith(": 0 faults.\n");
        assertThatThrownBy(() -> penstock.start(pipe)).isInstanceOf(StoreException.class);
    }

    @Test
    void aBackupOfARunningClusterIsADataFolderThatCarriesOn() throws IOException {
        List<String> history = fillStore();
        penstock.stop();
        penstock.configure(shared.both + pipe);
        run("move");
        penstock.start();

        Command backup = run("backup", "--to", penstock.path("backup").toString());

        assertThat(backup.status()).as(backup.err()).isZero();
        penstock.stop();
        Files.move(penstock.path("data"), penstock.path("old"));
        Files.move(penstock.path("backup"), penstock.path("data"));
        penstock.start(pipe);
        assertCarriesOn(history);
        assertThat(run("verify").out()).endsWith(": 0 faults.\n");
    }

    @Test
    void aMoveThatBreaksOffCanBeRunAgain() throws IOException {
        List<String> history = fillStore();
        Path segment = Path.of(penstock.rows("SHOW SEGMENTS IN TABLE t", "path").get(1));
        penstock.stop();
        penstock.configure(shared.both + pipe);
        Files.move(segment, penstock.path("away"));
        assertThat(run("move").err()).contains("broke off", "is missing");
        Files.move(penstock.path("away"), segment);

        assertThat(run("move").status()).isZero();

        penstock.start();
        assertCarriesOn(history);
    }

    @Test
    void aCatalogThatIsInUseIsNotOverwritten(@TempDir Path elsewhere) throws IOException {
        try (Penstock first = new Penstock(elsewhere.toRealPath())) {
            first.start(shared.both);
        }
        penstock.start(pipe);
        penstock.stop();
        penstock.configure(shared.both + pipe);

        assertThat(run("move").err()).contains("already started on that catalog");
        penstock.start(pipe);
    }

    private List<String> fillStore() throws IOException {
        landing.put("a.csv", "1,a\n");
        landing.put("bad.csv", "x,a\n");
        penstock.start(pipe);
        penstock.awaitLoads("a.csv LOADED", "bad.csv LOAD_FAILED");
        penstock.rows("CREATE STAGE own");
        penstock.rows("CREATE PIPE manual AS COPY INTO t FROM @own");
        upload("skipped.csv", "9,s\n");
        penstock.rows("ALTER PIPE manual SKIP FILES = ('skipped.csv')");
        upload("b.csv", "2,b\n");
        penstock.rows("COPY INTO t FROM @own");
        return penstock.rows("SHOW LOADS");
    }

    private void assertCarriesOn(List<String> history) throws IOException {
        assertThat(penstock.rows("SHOW LOADS")).isEqualTo(history);
        assertThat(penstock.rows("SHOW PIPE STATUS LIKE 'P'", "failed")).containsExactly("1");
        assertThat(penstock.rows("SELECT $1 FROM @own ORDER BY 1")).containsExactly("2", "9");
        penstock.rows("COPY INTO t FROM @own");
        landing.put("c.csv", "3,c\n");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitIds(1, 2, 3);
        eventually(() -> assertThat(penstock.rows("SHOW LOADS")).hasSize(history.size() + 1));
    }

    private void upload(String name, String content) throws IOException {
        penstock.send(penstock.loggedIn("/api/v2/stage-files/content?location=@own/" + name)
                .PUT(BodyPublishers.ofString(content)));
    }

    private Command run(String command, String... options) {
        return Command.run(
                Map.of(),
                "",
                Stream.concat(Stream.of(command, "--config", penstock.config().toString()), Stream.of(options))
                        .toArray(String[]::new));
    }
}
