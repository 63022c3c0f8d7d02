package dev.penstock.notifier.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.hc.client5.http.impl.auth.SystemDefaultCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** A thin client for one SQS queue. It does not retry; its callers do. */
final class SqsQueue implements AutoCloseable {
    /**
     * Kept short so that closing can wait for the poll. SQS may give a message to an abandoned poll, which then stays
     * hidden from the next start. A poll returns as soon as a message arrives, so this adds no latency.
     */
    private static final int LONG_POLL_SECONDS = 1;

    private static final int MAX_BATCH = 10;
    private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(5);

    private final String url;
    private final SqsClient client;

    SqsQueue(SqsSettings settings) {
        url = settings.queueUrl();
        SqsClientBuilder builder = SqsClient.builder()
                .region(Region.of(settings.signingRegion()))
                .httpClientBuilder(Apache5HttpClient.builder()
                        // Use Java's default proxy selector and authenticator instead of the SDK's proxy settings.
                        .proxyConfiguration(ProxyConfiguration.builder()
                                .useSystemPropertyValues(false)
                                .useEnvironmentVariableValues(false)
                                .build())
                        .httpRoutePlanner(new SystemDefaultRoutePlanner(null))
                        .credentialsProvider(new SystemDefaultCredentialsProvider())
                        .connectionTimeout(NETWORK_TIMEOUT)
                        .socketTimeout(NETWORK_TIMEOUT.plusSeconds(LONG_POLL_SECONDS)))
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()));
        settings.endpointOverride().ifPresent(builder::endpointOverride);
        client = builder.build();
    }

    List<Message> receive(Duration visibilityTimeout) {
        return client.receiveMessage(request -> request.queueUrl(url)
                        .maxNumberOfMessages(MAX_BATCH)
                        .waitTimeSeconds(LONG_POLL_SECONDS)
                        .visibilityTimeout((int) visibilityTimeout.toSeconds()))
                .messages();
    }

    /** Sets the visibility timeout. Failed entries are ignored: they are already deleted, or will be redelivered. */
    void changeVisibility(List<Message> messages, Duration time) {
        var entries = numbered(
                messages,
                (id, handle) -> ChangeMessageVisibilityBatchRequestEntry.builder()
                        .id(id)
                        .receiptHandle(handle)
                        .visibilityTimeout((int) time.toSeconds())
                        .build());
        client.changeMessageVisibilityBatch(request -> request.queueUrl(url).entries(entries));
    }

    /** Deletes the messages. If it throws, the list is left holding those to try again. */
    void delete(List<Message> remaining) throws IOException {
        var entries = numbered(
                remaining,
                (id, handle) -> DeleteMessageBatchRequestEntry.builder()
                        .id(id)
                        .receiptHandle(handle)
                        .build());
        // A sender fault means a stale receipt handle. Do not retry it: the message returns with a new one.
        List<BatchResultErrorEntry> failures =
                client.deleteMessageBatch(request -> request.queueUrl(url).entries(entries)).failed().stream()
                        .filter(failure -> !Boolean.TRUE.equals(failure.senderFault()))
                        .toList();
        remaining.retainAll(failures.stream()
                .map(failure -> remaining.get(Integer.parseInt(failure.id())))
                .toList());
        if (!failures.isEmpty()) {
            throw new IOException(failures.size() + " of " + entries.size() + " failed with "
                    + failures.get(0).code());
        }
    }

    void send(String key, String body) {
        client.sendMessage(request -> {
            request.queueUrl(url).messageBody(body);
            if (url.endsWith(".fifo")) {
                request.messageGroupId(idOf(key)).messageDeduplicationId(idOf(body));
            }
        });
    }

    long countWaiting() {
        return Long.parseLong(client.getQueueAttributes(
                        request -> request.queueUrl(url).attributeNames(APPROXIMATE_NUMBER_OF_MESSAGES))
                .attributes()
                .get(APPROXIMATE_NUMBER_OF_MESSAGES));
    }

    /** Hashes any text to a valid FIFO group id or deduplication id. */
    private static String idOf(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    /**
     * Builds batch entries with their index as id. A batch can hold a message twice, and duplicate ids fail the call.
     */
    private static <T> List<T> numbered(List<Message> messages, BiFunction<String, String, T> entry) {
        return IntStream.range(0, messages.size())
                .mapToObj(index ->
                        entry.apply(Integer.toString(index), messages.get(index).receiptHandle()))
                .toList();
    }

    @Override
    public void close() {
        client.close();
    }
}
