/**
 * The Kafka listener, which commits offsets only after their events are stored, and the Kafka sender for alerts. Start
 * with {@link KafkaListener}.
 */
package dev.penstock.notifier.kafka;
