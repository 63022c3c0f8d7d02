package dev.penstock.service.clouds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.testservers.S3Server;
import java.util.Base64;
import java.util.HexFormat;

class GcsStageTest extends CloudStageContract {
    private final S3Server server = S3Server.shared();
    private final Bucket bucket = new Bucket();

    @Override
    String url() {
        return "gcs://" + bucket.name + "/";
    }

    @Override
    String login() {
        return "ENDPOINT = '%s' CREDENTIALS = (AWS_KEY_ID = '%s' AWS_SECRET_KEY = '%s')"
                .formatted(server.endpoint(), S3Server.KEY, secret());
    }

    @Override
    String secret() {
        return S3Server.SECRET;
    }

    @Override
    String cloud() {
        return "GCP";
    }

    @Override
    String put(String key, String content) {
        bucket.put(key, content);
        String md5 = server.client()
                .headObject(head -> head.bucket(bucket.name).key(key))
                .eTag()
                .replace("\"", "");
        String object = """
                {"size": "%d", "etag": "CAE=", "md5Hash": "%s"}""".formatted(content.length(), base64(HexFormat.of().parseHex(md5)));
        return """
                {"message": {"attributes": {"eventType": "OBJECT_FINALIZE", "bucketId": "%s", "objectId": %s}, "data": "%s"}}""".formatted(bucket.name, new TextNode(key), base64(object.getBytes(UTF_8)));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
