package dev.penstock.objectstore.transfer;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;

/** HTTP connection pools, endpoint validation and retry back-off for the cloud stores. */
public final class Connections {
    /** Far more than the threads that the memory budget lets run, so that no store waits for another's connections. */
    private static final int MAX_CONNECTIONS = 4096;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Pattern HTTP = Pattern.compile("https?", Pattern.CASE_INSENSITIVE);

    private Connections() {}

    /** Creates a pool that follows no redirects and does not decompress responses. */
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

    /** Rejects an invalid endpoint without echoing it, as it may contain a password or a token. */
    public static void checkEndpoint(@Nullable URI endpoint) {
        if (endpoint != null && !isServerAddress(endpoint)) {
            throw new IllegalArgumentException("An endpoint is http:// or https:// and a host, such as"
                    + " http://minio:9000, with no login, no query and no underscore in the host's name.");
        }
    }

    /** Sleeps before a retry, with exponential back-off and full jitter. */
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
