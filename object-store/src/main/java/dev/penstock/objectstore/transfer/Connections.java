package dev.penstock.objectstore.transfer;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;

/** How the servers of every cloud are reached. */
public final class Connections {
    /** Far more than the threads that the memory budget lets run, so that no store waits for another's connections. */
    private static final int MAX_CONNECTIONS = 4096;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Pattern HTTP = Pattern.compile("https?", Pattern.CASE_INSENSITIVE);

    private Connections() {}

    /** Its requests follow no redirect, and its responses are not decompressed. */
    public static SdkHttpClient newPool() {
        return newPool(StallLimits.DEFAULT);
    }

    public static SdkHttpClient newPool(StallLimits limits) {
        SdkHttpClient pool = new ProxiedHttpService()
                .createHttpClientBuilder()
                .maxConnections(MAX_CONNECTIONS)
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(limits.response().multipliedBy(2))
                .build();
        return new WatchedHttpClient(pool, limits);
    }

    /** Refuses what is not the address of a server, without showing it, as it may hold a password or a token. */
    public static void checkEndpoint(@Nullable URI endpoint) {
        if (endpoint != null && !isServerAddress(endpoint)) {
            throw new IllegalArgumentException("An endpoint is http:// or https:// and a host, such as"
                    + " http://minio:9000, with no login, no query and no underscore in the host's name.");
        }
    }

    /** Waits a random time, whose bound doubles with each retry so far. */
    public static void pause(int retries) {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(FIRST_PAUSE.toNanos() << retries));
    }

    private static boolean isServerAddress(URI endpoint) {
        return endpoint.getScheme() != null
                && HTTP.matcher(endpoint.getScheme()).matches()
                && endpoint.getHost() != null
                && endpoint.getUserInfo() == null
                && endpoint.getQuery() == null;
    }
}
