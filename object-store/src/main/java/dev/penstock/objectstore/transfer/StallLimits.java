package dev.penstock.objectstore.transfer;

import java.time.Duration;

/**
 * How slow a server may be before its request is given up. Only the time spent waiting for the server counts.
 *
 * @param response the longest wait for a response to begin, once the request has been sent
 * @param download the longest wait for the next {@code minBytes} of a download
 */
public record StallLimits(Duration response, Duration download, int minBytes) {
    public static final StallLimits DEFAULT = new StallLimits(Duration.ofSeconds(30), Duration.ofSeconds(5), 4 << 10);
}
