package dev.penstock.service.runtime;

import java.time.Duration;

/** How long to keep what only an operator reads. Zero keeps it for ever. */
public record Retention(Duration rejectedRows, Duration unreadableMessages) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(30), Duration.ofDays(30));
}
