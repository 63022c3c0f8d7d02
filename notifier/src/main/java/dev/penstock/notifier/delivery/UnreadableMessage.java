package dev.penstock.notifier.delivery;

/**
 * A message that could not be understood, in whole or in part, kept for an operator to read.
 *
 * @param source the SQS message id, or {@code topic-partition@offset}
 */
public record UnreadableMessage(String source, byte[] body, String reason) {}
