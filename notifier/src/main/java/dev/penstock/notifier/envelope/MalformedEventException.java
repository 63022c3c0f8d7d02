package dev.penstock.notifier.envelope;

/** An event that cannot be parsed. The message is shown to operators as the reason. */
final class MalformedEventException extends Exception {
    MalformedEventException(String reason) {
        super(reason, null, false, false);
    }
}
