package dev.penstock.service.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import dev.penstock.service.fixture.Reply;
import dev.penstock.testservers.PostgresServer;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** Internal stages in a warehouse whose server ignores the conditions of writes and deletes. */
class UnconditionalServerTest extends DaemonTest {
    @Test
    void twoNodesStillStoreANameOnceAndPurgeDeletes(@TempDir Path otherFolder) throws IOException {
        Bucket lake = new Bucket();
        try (S3Relay s3 = new S3Relay();
                Penstock other = new Penstock(otherFolder.toRealPath())) {
            S3Client server = S3Server.shared().client();
            s3.on("DELETE", S3Relay.ANY_KEY, (request, unused) -> {
                server.deleteObject(delete -> delete.bucket(lake.name).key(request.key()));
                return new S3Relay.Answer(204, List.of(), new byte[0], 0);
            });
            s3.on("PUT", S3Relay.ANY_KEY, (request, honest) -> {
                server.deleteObject(delete -> delete.bucket(lake.name).key(request.key()));
                return honest.get();
            });
            String config = PostgresServer.shared().newCatalog("30s")
                    + "warehouse: {url: 's3://%s/lake', region: %s, endpoint: '%s'}\n"
                            .formatted(lake.name, S3Server.REGION, s3.endpoint());
            penstock.start(config);
            other.start(config);
            penstock.rows("CREATE TABLE t (id INT)");
            for (int id = 0; id < 10; id++) {
                String path = "/api/v2/stage-files/content?location=@~/" + id;
                HttpRequest.Builder rival = other.loggedIn(path).PUT(BodyPublishers.ofString(id + "\n"));
                HttpRequest.Builder own = penstock.loggedIn(path).PUT(BodyPublishers.ofString(id + "\n"));

                CompletableFuture<Reply> second = CompletableFuture.supplyAsync(() -> other.send(rival));
                assertThat(List.of(penstock.send(own).status(), second.join().status()))
                        .containsExactlyInAnyOrder(201, 409);
            }

            penstock.rows("COPY INTO t FROM @~ PURGE = TRUE");

            assertThat(penstock.ids()).hasSize(10);
            assertThat(other.rows("LIST @~")).isEmpty();
            penstock.stop();
        }
    }
}
