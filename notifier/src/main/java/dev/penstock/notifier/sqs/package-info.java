/**
 * The SQS listener, which deletes messages only after their events are stored, and the SQS sender for alerts. Start
 * with {@link SqsListener}.
 */
package dev.penstock.notifier.sqs;
