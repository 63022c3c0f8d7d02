package dev.penstock.service.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Penstock;
import dev.penstock.testservers.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.message.BasicHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

class BrokenDownloadsTest extends ScenarioTest {
    private static final String NAME = "twenty bytes of name";

    @ParameterizedTest
    @ValueSource(ints = {100, MANY_ROWS})
    void aReadResumesWhereItsConnectionClosed(int count) throws IOException {
        String content = rows(0, count, NAME);
        // The first response of a large file is read for its first part only.
        int cut = Math.min(content.length() / 2, 1 << 19);
        bucket.put(KEY, content);
        s3.once("GET", KEY, (request, server) -> server.get().cutAfter(cut));

        load("");

        assertRows(count, NAME);
        assertThat(s3.downloadsOf(KEY))
                .startsWith("")
                .containsOnlyOnce("", "bytes=" + cut + "-" + (content.length() - 1));
    }

    @Test
    void aLargeFileWithAWeakEtagIsReadInOneResponse() throws IOException {
        bucket.put(KEY, rows(0, MANY_ROWS, NAME));
        s3.on("GET", KEY, (request, server) -> {
            S3Relay.Answer answer = server.get();
            List<Header> headers = answer.headers().stream()
                    .map(header -> header.getName().equalsIgnoreCase("ETag")
                            ? new BasicHeader("ETag", "W/" + header.getValue())
                            : header)
                    .toList();
            return new S3Relay.Answer(answer.status(), headers, answer.body(), answer.bytesSent());
        });

        load("");

        assertRows(MANY_ROWS, NAME);
        assertThat(s3.downloadsOf(KEY)).containsExactly("");
    }

    /** What has come by then is a whole gzip file in itself. */
    @Test
    void bothGzipMembersLoadThoughTheConnectionDropsBetweenThem() throws IOException {
        byte[] first = gzip(rows(0, 100, NAME));
        bucket.put(KEY, ArrayUtils.addAll(first, gzip(rows(100, 200, NAME))));
        s3.once("GET", KEY, (request, server) -> server.get().cutAfter(first.length));

        load("");

        assertRows(200, NAME);
        assertThat(s3.downloadsOf(KEY)).last().asString().startsWith("bytes=" + first.length + "-");
    }

    @Test
    void gzipLoadsWhateverItsNameOrContentEncodingSays() throws IOException {
        bucket.put("in/a.gzip", gzip(rows(0, 1, NAME)));
        bucket.put("in/b.csv", gzip(rows(1, 2, NAME)));
        bucket.put("in/plain.gz", rows(2, 3, NAME));
        S3Server.shared()
                .client()
                .putObject(
                        put -> put.bucket(bucket.name).key("in/encoded.csv").contentEncoding("gzip"),
                        RequestBody.fromBytes(gzip(rows(3, 4, NAME))));

        load("");

        assertRows(4, NAME);
    }

    /** The versions are equally long, so only the pinning of reads can keep them apart. */
    @ParameterizedTest
    @ValueSource(ints = {100, MANY_ROWS})
    void aFileOverwrittenBeforeItsReadResumesLoadsAsOneVersion(int count) throws IOException {
        bucket.put(KEY, rows(0, count, "old " + NAME));
        s3.once("GET", KEY, (request, server) -> {
            S3Relay.Answer old = server.get();
            bucket.put(KEY, rows(0, count, "new " + NAME));
            return old.cutAfter(old.body().length - 50);
        });

        load("");

        assertRows(count, "new " + NAME);
        assertThat(segmentFiles()).hasSize(1);
    }

    @Test
    void aParquetFileOverwrittenBetweenTwoRangedReadsLoadsAsOneVersion() throws Exception {
        byte[] next = parquet("new");
        bucket.put(KEY, parquet("old"));
        s3.on("GET", KEY, (request, server) -> {
            S3Relay.Answer answer = server.get();
            if (!request.range().isEmpty()) {
                s3.recover("GET", KEY);
                bucket.put(KEY, next);
            }
            return answer;
        });

        load("FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");

        assertRows(MANY_ROWS, "new");
    }

    /** Has a pipe load what is in the bucket, and waits until every file is done with. */
    private void load(String options) throws IOException {
        penstock.start(pipeWith("backfill: true").replace("FROM @s", "FROM @s " + options));
        Penstock.eventually(() -> assertThat(penstock.rows("SHOW LOADS", "status"))
                .contains("LOADED")
                .doesNotContain("QUEUED", "LOADING", "LOAD_FAILED"));
    }

    private byte[] parquet(String name) throws SQLException, IOException {
        Path file = penstock.path(name + ".parquet");
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
                Statement statement = duckDb.createStatement()) {
            statement.execute(
                    "COPY (SELECT range AS id, '%s' AS name, hash(range) AS filler FROM range(%d)) TO '%s' (COMPRESSION uncompressed)"
                            .formatted(name, MANY_ROWS, file));
        }
        return Files.readAllBytes(file);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
