package dev.penstock.notifier.sqs;

import static dev.penstock.notifier.delivery.RecordingInbox.awaitTrouble;
import static dev.penstock.notifier.delivery.RecordingInbox.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.RecordingInbox;
import dev.penstock.notifier.envelope.Producer;
import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.SqsServer;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

@Execution(ExecutionMode.CONCURRENT)
class SqsListenerTest {
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(3);

    private final SqsServer server = SqsServer.shared();
    private final String queueUrl = server.createQueue();
    private final RecordingInbox inbox = new RecordingInbox();
    private final List<Listener> listeners = new ArrayList<>();

    @AfterEach
    void closeListeners() {
        listeners.forEach(Listener::close);
    }

    @Test
    void everyKindOfMessageIsStoredAndDeletedAndABadOneBlocksNothing() {
        String badId = send("not json");
        Producer.mixedMessages().stream().skip(1).forEach(this::send);
        start(null);

        awaitEmptyQueue();
        assertThat(inbox.urls()).containsExactlyInAnyOrderElementsOf(Producer.urlsInMixedMessages());
        assertThat(inbox.stored().testEvents()).isEqualTo(2);
        assertThat(inbox.stored().otherEvents()).isEqualTo(2);
        assertThat(inbox.stored().unreadable()).singleElement().satisfies(unreadable -> {
            assertThat(unreadable.source()).isEqualTo(badId);
            assertThat(unreadable.body()).isEqualTo("not json".getBytes(UTF_8));
        });
    }

    @Test
    void aBacklogIsDrainedBySeveralPollersTenAtATime() {
        List<String> urls = announce(100);
        inbox.block();
        Listener listener = start(null);

        inbox.awaitOffers(4);
        assertThat(inbox.offered()).allMatch(delivery -> delivery.arrivals().size() == 10);
        eventually().until(() -> listener.status().backlog() >= 60);
        inbox.recover();

        awaitEmptyQueue();
        assertThat(inbox.urls()).containsExactlyInAnyOrderElementsOf(urls);
    }

    @Test
    void whileTheInboxFailsTheSameDeliveryIsRetriedAndNothingMoreIsReceived() {
        announce(1);
        inbox.fail();
        Listener listener = start(null);
        inbox.awaitOffers(1);
        // Polls that were open at the first failure end within a second.
        eventually()
                .during(Duration.ofMillis(1500))
                .until(() -> listener.status().error() != null);
        send(Producer.S3.created("later"));

        inbox.awaitOffers(inbox.offered().size() + 1);
        assertThat(inbox.offered()).containsOnly(inbox.offered().get(0));
        assertThat(count(APPROXIMATE_NUMBER_OF_MESSAGES)).isEqualTo(1);
        assertThat(listener.status().error()).isEqualTo("Cannot store events: No space left on device.");
        inbox.recover();

        awaitEmptyQueue();
        assertThat(inbox.urls()).containsExactly("s3://lake/0", "s3://lake/later");
        assertThat(listener.status().error()).isNull();
    }

    @Test
    void aStoreThatOutlastsTheVisibilityTimeoutCausesNoRedelivery() {
        Duration lease = Duration.ofSeconds(2);
        announce(1);
        inbox.block();
        Listener listener = new SqsListener("uploads", new SqsSettings(queueUrl, null, null, false), lease);
        listeners.add(listener);
        listener.start(inbox);

        eventually()
                .during(lease.plusSeconds(1))
                .until(() -> inbox.offered().size() == 1 && count(APPROXIMATE_NUMBER_OF_MESSAGES) == 0);
        inbox.recover();

        awaitEmptyQueue();
        assertThat(inbox.urls()).hasSize(1);
    }

    @Test
    void entriesThatFailInABatchDeleteAreRetriedWithoutBeingStoredAgain() throws IOException {
        List<String> urls = announce(10);
        try (var relay = new SqsRelay(server.endpoint())) {
            Listener listener = start(relay.endpoint());

            awaitTrouble(listener, "failed with InternalError");
            assertThat(count(APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE)).isEqualTo(1);
            relay.recover();

            awaitEmptyQueue();
            assertThat(inbox.urls()).containsExactlyInAnyOrderElementsOf(urls);
            eventually().until(() -> listener.status().error() == null);
            listener.close();
        }
    }

    @Test
    void aServerThatIsDownAtTheStartShowsAsTroubleUntilItIsBack() {
        announce(1);
        try (var proxy = FaultyProxy.inFrontOf(server.endpoint())) {
            proxy.refuseConnections();
            Listener listener = start(proxy.endpoint());

            awaitTrouble(listener, "Cannot receive from " + queueUrl);
            assertThat(listener.status().backlog()).isEqualTo(-1);
            proxy.acceptConnections();

            inbox.awaitArrivals(1);
            eventually().until(() -> listener.status().error() == null);
            listener.close();
        }
    }

    @Test
    void closingLeavesNoPollBehindToHideAMessageFromTheNextStart() {
        announce(1);
        Listener listener = start(null);
        awaitEmptyQueue();

        assertTimeout(CLOSE_LIMIT, listener::close);
        announce(1);

        eventually().during(Duration.ofMillis(300)).until(() -> count(APPROXIMATE_NUMBER_OF_MESSAGES) == 1);
        assertThat(count(APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE)).isZero();
    }

    @Test
    void closingDeletesWhatWasStored() {
        announce(1);
        inbox.block();
        Listener listener = start(null);
        inbox.awaitOffers(1);

        inbox.recover();
        listener.close();

        assertThat(messagesLeft()).isZero();
    }

    @Test
    void closingGivesBackWhatCouldNotBeStored() {
        announce(1);
        inbox.block();
        Listener listener = start(null);
        inbox.awaitOffers(1);

        assertTimeout(CLOSE_LIMIT, listener::close);

        eventually().atMost(Duration.ofSeconds(5)).until(() -> count(APPROXIMATE_NUMBER_OF_MESSAGES) == 1);
    }

    private Listener start(URI endpoint) {
        Listener listener = new SqsListener("uploads", new SqsSettings(queueUrl, null, endpoint, false));
        listeners.add(listener);
        listener.start(inbox);
        return listener;
    }

    private List<String> announce(int files) {
        IntStream.range(0, files).forEach(key -> send(Producer.S3.created(Integer.toString(key))));
        return IntStream.range(0, files).mapToObj(key -> "s3://lake/" + key).toList();
    }

    private String send(String body) {
        return server.client()
                .sendMessage(request -> request.queueUrl(queueUrl).messageBody(body))
                .messageId();
    }

    private int count(QueueAttributeName... attributes) {
        return server
                .client()
                .getQueueAttributes(request -> request.queueUrl(queueUrl).attributeNames(attributes))
                .attributes()
                .values()
                .stream()
                .mapToInt(Integer::parseInt)
                .sum();
    }

    private int messagesLeft() {
        return count(APPROXIMATE_NUMBER_OF_MESSAGES, APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE);
    }

    private void awaitEmptyQueue() {
        eventually().until(() -> messagesLeft() == 0);
    }
}
