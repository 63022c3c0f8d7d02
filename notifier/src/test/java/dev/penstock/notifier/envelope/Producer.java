package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Writes events about the bucket "lake" as each producer does. */
public enum Producer {
    S3,
    SNS,
    EVENT_BRIDGE,
    EVENT_BRIDGE_IN_SNS,
    MINIO,
    CEPH;

    public static final List<String> AWKWARD_KEYS = List.of("dt=1/a b+c.csv", "100%.csv", "é.csv");
    public static final String TIME = "2024-05-06T07:08:09.000Z";
    public static final String TEST_EVENT =
            "{\"Service\":\"Amazon S3\",\"Event\":\"s3:TestEvent\",\"Bucket\":\"lake\"}";

    public String created(String key) {
        String formEncoded = URLEncoder.encode(key, UTF_8);
        return switch (this) {
            case S3 -> records(record("aws:s3", "ObjectCreated:Put", formEncoded.replace("%2F", "/")));
            case SNS -> inSns(S3.created(key));
            case EVENT_BRIDGE -> eventBridge("Object Created", key);
            case EVENT_BRIDGE_IN_SNS -> inSns(EVENT_BRIDGE.created(key));
            case MINIO ->
                "{\"EventName\":\"s3:ObjectCreated:Put\",\"Key\":%s,\"Records\":[%s]}"
                        .formatted(quote("lake/" + key), record("minio:s3", "s3:ObjectCreated:Put", formEncoded));
            case CEPH -> records(record("ceph:s3", "ObjectCreated:Put", key).replace(":42", ":\"42\""));
        };
    }

    /** Every awkward key in every envelope, two test events, two other events and a message that is not JSON. */
    public static List<String> mixedMessages() {
        return Stream.concat(
                        Stream.of(
                                "not json",
                                TEST_EVENT,
                                inSns(TEST_EVENT),
                                records(record("aws:s3", "ObjectRemoved:Delete", "a")),
                                records(record("minio:s3", "s3:ObjectCreated:PutTagging", "a"))),
                        Arrays.stream(values())
                                .flatMap(producer -> AWKWARD_KEYS.stream().map(producer::created)))
                .toList();
    }

    public static List<String> urlsInMixedMessages() {
        return Arrays.stream(values())
                .flatMap(producer -> AWKWARD_KEYS.stream().map(key -> "s3://lake/" + key))
                .toList();
    }

    static String record(String source, String name, String writtenKey) {
        return """
                {"eventVersion":"2.5","eventSource":"%s","eventTime":"%s","eventName":"%s","novel":[{}],
                 "s3":{"bucket":{"name":"lake"},"object":{"key":%s,"size":42,"eTag":"9f2c","novel":null}}}""".formatted(source, TIME, name, quote(writtenKey));
    }

    static String records(String... records) {
        return "{\"Records\":[" + String.join(",", records) + "]}";
    }

    static String eventBridge(String type, String writtenKey) {
        return """
                {"version":"0","source":"aws.s3","detail-type":"%s","time":"%s",
                 "detail":{"novel":true,"bucket":{"name":"lake"},"object":{"key":%s,"size":42,"etag":"9f2c"}}}""".formatted(type, TIME, quote(writtenKey));
    }

    static String inSns(String message) {
        return "{\"Type\":\"Notification\",\"MessageId\":\"1\",\"Message\":" + quote(message) + "}";
    }

    private static String quote(String text) {
        return TextNode.valueOf(text).toString();
    }
}
