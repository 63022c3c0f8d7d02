package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A bucket, a queue and a topic. The daemon reaches each through a proxy; the run itself reaches them directly. */
public final class Cloud implements AutoCloseable {
    private static final int SQS_BATCH = 10;
    private static final int DELETE_BATCH = 1000;

    private final S3Server s3 = S3Server.shared();
    private final SqsServer sqs = SqsServer.shared();
    private final KafkaServer kafka = KafkaServer.shared();
    private final String bucket = s3.createBucket();
    private final String queue = sqs.createQueue();
    private final String topic = kafka.createTopic(3);
    private final FaultyProxy s3Proxy = FaultyProxy.inFrontOf(s3.endpoint());
    private final FaultyProxy sqsProxy = FaultyProxy.inFrontOf(sqs.endpoint());

    /** Says that an object has arrived. */
    public record Event(String key, long size, String etag) {}

    public String bucket() {
        return bucket;
    }

    public FaultyProxy s3Proxy() {
        return s3Proxy;
    }

    /** Those of S3, SQS and Kafka. */
    public List<FaultyProxy> proxies() {
        return List.of(s3Proxy, sqsProxy, kafka.proxy());
    }

    /** The statement that makes the bucket the stage {@code landing}. */
    public String stage() {
        return "CREATE STAGE landing URL = 's3://%s/' ENDPOINT = '%s' REGION = '%s' CREDENTIALS = (AWS_KEY_ID = '%s' AWS_SECRET_KEY = '%s');"
                .formatted(bucket, s3Proxy.endpoint(), S3Server.REGION, S3Server.KEY, S3Server.SECRET);
    }

    /** The config's listeners. The session is short, since a killed consumer holds its partitions for that long. */
    public String listeners() {
        return """
                listeners:
                  queue: {type: sqs, queue-url: "%s", region: %s}
                  topic:
                    type: kafka
                    bootstrap-servers: "%s"
                    topics: [%s]
                    group-id: %4$s
                    properties: {session.timeout.ms: 2000, heartbeat.interval.ms: 500}
                """.formatted(
                        sqsProxy.endpoint().resolve(URI.create(queue).getPath()),
                        S3Server.REGION,
                        kafka.proxy().address(),
                        topic);
    }

    public Event put(String key, byte[] content) {
        String etag = s3.client()
                .putObject(request -> request.bucket(bucket).key(key), RequestBody.fromBytes(content))
                .eTag();
        return new Event(key, content.length, etag.replace("\"", ""));
    }

    public Optional<byte[]> get(String key) {
        try {
            return Optional.of(s3.client()
                    .getObjectAsBytes(request -> request.bucket(bucket).key(key))
                    .asByteArray());
        } catch (NoSuchKeyException e) {
            return Optional.empty();
        }
    }

    public void delete(List<String> keys) {
        for (List<String> batch : inBatches(keys, DELETE_BATCH)) {
            List<ObjectIdentifier> objects = batch.stream()
                    .map(key -> ObjectIdentifier.builder().key(key).build())
                    .toList();
            s3.client().deleteObjects(request -> request.bucket(bucket).delete(delete -> delete.objects(objects)));
        }
    }

    public void sendToQueue(List<Event> events) {
        for (List<Event> batch : inBatches(events, SQS_BATCH)) {
            List<SendMessageBatchRequestEntry> entries = IntStream.range(0, batch.size())
                    .mapToObj(index -> SendMessageBatchRequestEntry.builder()
                            .id("m" + index)
                            .messageBody(message(batch.get(index)))
                            .build())
                    .toList();
            if (!sqs.client()
                    .sendMessageBatch(request -> request.queueUrl(queue).entries(entries))
                    .failed()
                    .isEmpty()) {
                throw new IllegalStateException("The queue refused a message.");
            }
        }
    }

    public void sendToTopic(List<Event> events) throws InterruptedException, ExecutionException {
        List<Future<?>> receipts = new ArrayList<>();
        for (Event event : events) {
            receipts.add(kafka.producer()
                    .send(new ProducerRecord<>(
                            topic, event.key().getBytes(UTF_8), message(event).getBytes(UTF_8))));
        }
        for (Future<?> receipt : receipts) {
            receipt.get();
        }
    }

    @Override
    public void close() {
        s3Proxy.close();
        sqsProxy.close();
    }

    private String message(Event event) {
        return """
                {"Records": [{"eventVersion": "2.1", "eventSource": "aws:s3", "eventName": "ObjectCreated:Put",
                 "s3": {"bucket": {"name": "%s"}, "object": {"key": "%s", "size": %d, "eTag": "%s"}}}]}""".formatted(
                        bucket, URLEncoder.encode(event.key(), UTF_8).replace("%2F", "/"), event.size(), event.etag());
    }

    private static <T> List<List<T>> inBatches(List<T> items, int size) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
                .mapToObj(from -> items.subList(from, Math.min(from + size, items.size())))
                .toList();
    }
}
