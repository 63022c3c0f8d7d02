package dev.penstock.notifier.envelope;

/** Its message is the reason that an operator reads beside the unreadable message. */
final class MalformedEventException extends Exception {
    MalformedEventException(String reason) {
        super(reason, null, false, false);
    }
}
