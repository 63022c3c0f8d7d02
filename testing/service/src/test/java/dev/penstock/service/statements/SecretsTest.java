package dev.penstock.service.statements;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecretsTest extends DaemonTest {
    private static final String SECRET = "hunter2";

    @Test
    void aStagesSecretIsInNoResultLogOrStoredByte() throws IOException {
        Bucket bucket = new Bucket();
        bucket.put("a.csv", "1,a");
        penstock.start(pipe(bucket.stage(), "backfill: true"));
        penstock.awaitIds(1);

        String shown = penstock.sql("CREATE STAGE wrong " + bucket.stage().replace(S3Server.SECRET, SECRET))
                        .body()
                + penstock.sql("COPY INTO t FROM @wrong").body()
                + penstock.sql("SHOW LOADS").body()
                + penstock.send(penstock.request("/metrics")).body()
                + penstock.log();

        assertThat(shown).contains("Nothing was loaded").doesNotContain(SECRET, S3Server.SECRET, penstock.token());
        try (Stream<Path> files = Files.walk(penstock.path("data"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(SECRET, S3Server.SECRET));
        }
    }

    @Test
    void aMistakeBesideASecretDoesNotQuoteIt() throws IOException {
        penstock.start(setup(FOLDER));
        String stage = "CREATE STAGE x URL = 's3://b/' ENDPOINT = 'http://127.0.0.1:1' ";

        assertThat(
                        List.of(
                                stage + "CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY 'hunter2')",
                                stage + "CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 'hunter2)",
                                stage + "CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET = 'hunter2')",
                                stage + "CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = ('hunter2'))",
                                stage + "CREDENTIALS = (AWS_SECRET_KEY = 'hunter2')",
                                stage + "CREDENTIALS = 'hunter2'",
                                stage + "AWS_SECRET_KEY = 'hunter2'",
                                "CREATE STAGE x URL = 's3://k:hunter2@b/'",
                                "CREATE STAGE x URL = 's3://b/' ENDPOINT = 'http://k:hunter2@127.0.0.1:1'",
                                "CREATE PIPE x AS COPY INTO t FROM @s CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 'hunter2')"))
                .allSatisfy(statement -> {
                    Reply reply = penstock.sql(statement);
                    assertThat(reply.status()).isEqualTo(422);
                    assertThat(reply.body() + penstock.log()).doesNotContainIgnoringCase(SECRET);
                });
    }
}
