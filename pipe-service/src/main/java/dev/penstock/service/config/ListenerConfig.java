package dev.penstock.service.config;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.kafka.KafkaListener;
import dev.penstock.notifier.kafka.KafkaSettings;
import dev.penstock.notifier.sqs.SqsListener;
import dev.penstock.notifier.sqs.SqsSettings;

/** One entry of the config's {@code listeners}. */
public sealed interface ListenerConfig {
    String name();

    /** Describes the queue or topics, for the log. */
    String subject();

    Listener create();

    record Sqs(String name, SqsSettings settings) implements ListenerConfig {
        @Override
        public String subject() {
            return "SQS queue " + settings.queueUrl();
        }

        @Override
        public Listener create() {
            return new SqsListener(name, settings);
        }
    }

    record Kafka(String name, KafkaSettings settings) implements ListenerConfig {
        @Override
        public String subject() {
            return "Kafka topics " + settings.topics() + " at " + settings.bootstrapServers();
        }

        @Override
        public Listener create() {
            return new KafkaListener(name, settings);
        }
    }
}
