package dev.penstock.service.statements.transfers;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import dev.penstock.service.statements.files.ParallelFiles;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransfersTest extends DaemonTest {
    private static final String CONTENT = "/api/v2/stage-files/content?location=";

    @BeforeEach
    void start() throws IOException {
        penstock.environment.put("HOME", penstock.path("home").toString());
        penstock.write("home/in/a.csv", "1,Ann\n");
        penstock.write("home/in/b [é]+&.csv", "2,Bob\n");
        penstock.write("home/in/.hidden.csv", "3,Hid\n");
        penstock.start(setup(""));
    }

    @Test
    void putFilesAreListedLoadedFetchedAndRemoved() throws IOException {
        assertThat(run("-- Send them.\nput file://~\\i?\\*.csv @s/day"))
                .containsExactly(
                        "source,target,source_size,target_size,source_compression,target_compression,status,message",
                        "a.csv,a.csv.gz,6,26,NONE,GZIP,UPLOADED,\"\"",
                        "b [é]+&.csv,b [é]+&.csv.gz,6,26,NONE,GZIP,UPLOADED,\"\"");
        assertThat(penstock.rows("LS @s", "name", "size"))
                .containsExactly("s/day/a.csv.gz 26", "s/day/b [é]+&.csv.gz 26");
        penstock.rows("COPY INTO t FROM @s/day/");
        assertThat(penstock.ids()).containsExactly(1, 2);

        assertThat(run("GET @s file://~/out PATTERN = '.*/b.*'"))
                .containsExactly("file,size,status,message", "b [é]+&.csv.gz,26,DOWNLOADED,\"\"");
        assertThat(run("PUT file://~/out/* @~").get(1)).contains(".csv.gz,26,26,GZIP,GZIP,UPLOADED");
        assertThat(penstock.rows("RM @s PATTERN = 'day/a.*'")).containsExactly("s/day/a.csv.gz removed");
        assertThat(penstock.rows("LIST @s", "name")).containsExactly("s/day/b [é]+&.csv.gz");
    }

    @Test
    void aFileIsReplacedOnlyOnRequestAndLoadedOnceWhereverTheDataFolderGoes() throws IOException {
        run("PUT file://~/in/a.csv @s; COPY INTO t FROM @s");
        assertThat(run("PUT file://~/in/a.csv @s").get(1)).contains("SKIPPED");
        assertThat(run("PUT file://~/in/a.csv @s OVERWRITE = TRUE; COPY INTO t FROM @s")
                        .get(1))
                .contains("UPLOADED");
        penstock.start();
        assertThat(penstock.rows("LIST @s", "name")).containsExactly("s/a.csv.gz");
        penstock.stop();
        PathUtils.copyDirectory(penstock.path("data"), penstock.path("moved"));

        Command moved = Command.run(
                penstock.environment,
                "PUT 'file://~/in/b*' @s AUTO_COMPRESS = FALSE; COPY INTO t FROM @s; GET @s/b file://~/out;"
                        + " SELECT id FROM t ORDER BY id",
                "sql",
                "--format",
                "csv",
                "--data-dir",
                penstock.path("moved").toString());

        assertThat(moved.out()).as(moved.err()).endsWith("ID\n1\n2\n");
        assertThat(penstock.path("home/out/b [é]+&.csv")).hasContent("2,Bob");
    }

    @Test
    void aStageOrTableCreatedAgainIsEmptyAndItsOldFilesGo() throws IOException {
        run(
                "CREATE SCHEMA \"o.k\" DATA_RETENTION_TIME_IN_DAYS = 0; CREATE TABLE \"t/1\" (id INT); CREATE STAGE n; PUT file://~/in/a.csv @n;"
                        + " PUT file://~/in/a.csv @main.\"o.k\".%\"t/1\"/x/; PUT file://~/in/a.csv @~");
        assertThat(penstock.rows("LIST @\"o.k\".%\"t/1\"", "name")).containsExactly("x/a.csv.gz");

        assertThat(run("USE SCHEMA \"o.k\"; CREATE OR REPLACE STAGE n; CREATE OR REPLACE TABLE \"t/1\" (id INT);"
                        + " LIST @n; LIST @%\"t/1\""))
                .noneMatch(line -> line.contains("a.csv"));
        penstock.start();

        eventually(() ->
                assertThat(penstock.path("data/stages").toFile().list()).containsExactlyInAnyOrder("user", ".uploads"));
        assertThat(penstock.rows("LIST @~", "name")).containsExactly("a.csv.gz");
    }

    @Test
    void aFileLargerThanAnyStatementAndAnEmptyOneComeBackUnchanged() throws IOException {
        byte[] content = new byte[20 << 20];
        new Random(1).nextBytes(content);
        Files.write(penstock.write("home/big/a", ""), content);
        penstock.write("home/big/empty", "");
        Path relative = Path.of("").toAbsolutePath().relativize(penstock.path("home/big"));

        run("PUT file://" + relative + "/* @s AUTO_COMPRESS = FALSE PARALLEL = 1; GET @s file://~/out");

        assertThat(Files.mismatch(penstock.path("home/out/a"), penstock.path("home/big/a")))
                .isEqualTo(-1);
        assertThat(penstock.path("home/out/empty")).isEmptyFile();
    }

    @Test
    void ofUploadsThatRaceForANameOnlyOneIsKept() throws IOException {
        List<Integer> statuses = ParallelFiles.inParallel(
                IntStream.range(0, 16).boxed().toList(),
                16,
                racer -> upload("@s/" + racer % 2, "by " + racer).status());

        assertThat(statuses).filteredOn(status -> status == 201).hasSize(2);
        for (int racer = 0; racer < statuses.size(); racer++) {
            assertThat(penstock.send(penstock.loggedIn(CONTENT + "@s/" + racer % 2))
                            .body()
                            .equals("by " + racer))
                    .isEqualTo(statuses.get(racer) == 201);
        }
    }

    @Test
    void anUploadThatBreaksOffIsNeverSeenAndLeavesTheOldFile() throws IOException {
        assertThat(upload("@s/a", "old").status()).isEqualTo(201);
        assertThat(upload("@s/a", "other").status()).isEqualTo(409);

        for (String framing :
                List.of("Transfer-Encoding: chunked\r\n\r\n3\r\nnew\r\n", "Content-Length: 9\r\n\r\nnew")) {
            try (Socket client =
                    new Socket(penstock.url().getHost(), penstock.url().getPort())) {
                client.getOutputStream()
                        .write(("PUT " + CONTENT + "@s/a&overwrite=true HTTP/1.1\r\nHost: localhost\r\n"
                                        + "Authorization: Bearer " + penstock.token() + "\r\n" + framing)
                                .getBytes(UTF_8));
                eventually(
                        () -> assertThat(penstock.path("data/stages/.uploads")).isNotEmptyDirectory());
                assertThat(penstock.rows("LIST @s", "name", "size")).containsExactly("s/a 3");
            }
            eventually(() -> assertThat(penstock.path("data/stages/.uploads")).isEmptyDirectory());
            assertThat(penstock.send(penstock.loggedIn(CONTENT + "@s/a"))).isEqualTo(new Reply(200, "old"));
        }
    }

    @Test
    void theDaemonKeepsRequestsInsideInternalStages() throws IOException {
        penstock.rows("CREATE STAGE f " + FOLDER);

        for (String location : List.of("@s/../x", "@s//x", "@s/x/", "@s", "@s/a\0b", "@f/x", "file:///x", "x")) {
            assertThat(upload(location, "text").status()).as(location).isEqualTo(422);
        }
        assertThat(penstock.send(penstock.loggedIn(CONTENT + "@s/../../secret.key"))
                        .status())
                .isEqualTo(422);
        assertThat(penstock.send(penstock.request(CONTENT + "@s/a").PUT(BodyPublishers.ofString("x")))
                        .status())
                .isEqualTo(401);
        assertThat(penstock.sql("PUT file://" + penstock.path("home/in/a.csv") + " @s")
                        .message())
                .contains("penstock sql");
        assertThat(penstock.sql("GET @s file://" + penstock.path("out")).message())
                .contains("penstock sql");
        assertThat(penstock.rows("LIST @s")).isEmpty();
        assertThat(penstock.path("landing")).isEmptyDirectory();
    }

    @Test
    void getNeitherFollowsALinkNorLetsTwoFilesShareAName() throws IOException {
        upload("@s/1/a.csv", "one");
        upload("@s/2/a.csv", "two");
        Files.createDirectories(penstock.path("home/out"));
        Files.createSymbolicLink(penstock.path("home/out/a.csv"), penstock.path("home/in/a.csv"));

        assertThat(failure("GET @s file://~/out")).contains("1/a.csv and 2/a.csv would overwrite each other");
        run("GET @s/2/ file://~/out");

        assertThat(penstock.path("home/in/a.csv")).hasContent("1,Ann");
        try (Stream<Path> fetched = Files.list(penstock.path("home/out"))) {
            assertThat(fetched)
                    .singleElement()
                    .satisfies(file -> assertThat(file).hasContent("two"));
        }
    }

    @Test
    void aTablesStageAndTheUsersCanBeLoadedFrom() throws IOException {
        run("PUT file://~/in/a.csv @%t; COPY INTO t; PUT file://~/in/b* @~/new; COPY INTO t FROM @~/new");

        assertThat(penstock.ids()).containsExactly(1, 2);
    }

    @Test
    void listAndRemoveWorkOnABucket() throws IOException {
        Bucket bucket = new Bucket();
        List.of("a.csv", "a.json", "b.csv").forEach(key -> bucket.put(key, "1"));
        penstock.rows("CREATE STAGE b " + bucket.stage());
        String url = "s3://" + bucket.name;

        assertThat(penstock.rows("REMOVE @b/a PATTERN = '.*[.]csv'")).containsExactly(url + "/a.csv removed");

        assertThat(penstock.rows("LIST @b", "name", "md5"))
                .containsExactly(
                        url + "/a.json c4ca4238a0b923820dcc509a6f75849b",
                        url + "/b.csv c4ca4238a0b923820dcc509a6f75849b");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        penstock.write("home/other/a.csv", "9,Zed\n");
        penstock.rows("CREATE STAGE f " + FOLDER);

        assertThat(failure("PUT file://~/in/*.json @s")).contains("No file matches ~/in/*.json");
        assertThat(failure("PUT file://~/in @s")).contains("is a folder");
        assertThat(failure("PUT file://C:\\temp\\a.csv @s")).contains("Windows drive");
        assertThat(failure("PUT file://~/*/a.csv @s")).contains("would both become a.csv.gz");
        assertThat(failure("PUT file://~/in/a.csv @nothing")).contains("NOTHING' does not exist");
        assertThat(failure("PUT file://~/in/a.csv @f")).contains("only with internal stages");
        assertThat(failure("PUT file://~/in/a.csv @s PARALLEL = 0")).contains("1 to 99");
        assertThat(failure("PUT file://~/in/a.csv @s OVERWRIT = TRUE")).contains("OVERWRITE");
        assertThat(failure("GET @s/x file://~/out")).contains("No file matches");
        assertThat(failure("GET @s file://~/out PATTERN = '*.csv'")).contains("PATTERN is not valid");
        assertThat(penstock.rows("LIST @s")).isEmpty();
    }

    private List<String> run(String script) {
        Command command = penstock.cli("--format", "csv", "-q", script);
        assertThat(command.status()).as(command.err()).isZero();
        return command.out().lines().toList();
    }

    private String failure(String script) {
        Command command = penstock.cli("-q", script);
        assertThat(command.status()).as(script).isOne();
        return command.err();
    }

    private Reply upload(String location, String content) throws IOException {
        return penstock.send(penstock.loggedIn(CONTENT + URLEncoder.encode(location, UTF_8))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .PUT(BodyPublishers.ofString(content)));
    }
}
