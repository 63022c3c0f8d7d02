package dev.penstock.notifier.sqs;

import dev.penstock.notifier.outbound.Sender;
import java.io.IOException;
import software.amazon.awssdk.core.exception.SdkException;

/** Sends messages to an SQS queue. */
public final class SqsSender implements Sender {
    private final SqsQueue queue;

    public SqsSender(SqsSettings settings) {
        this.queue = new SqsQueue(settings);
    }

    @Override
    public void send(String key, String json) throws IOException {
        try {
            queue.send(key, json);
        } catch (SdkException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        queue.close();
    }
}
