package dev.penstock.service.runtime;

import java.time.Duration;

/** How long rejected rows and unreadable messages are kept. Zero keeps them for ever. */
public record Retention(Duration rejectedRows, Duration unreadableMessages) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(30), Duration.ofDays(30));
}
