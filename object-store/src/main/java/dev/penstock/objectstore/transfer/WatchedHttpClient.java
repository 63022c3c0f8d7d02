package dev.penstock.objectstore.transfer;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Aborts a request when the thread that waits for it is interrupted, or when its server makes too little progress. A
 * blocking socket ignores interrupts, and its timeout never fires while a server sends a byte now and then.
 */
final class WatchedHttpClient implements SdkHttpClient {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

    private final SdkHttpClient client;
    private final StallLimits limits;
    private final Set<WatchedRequest> waiting = ConcurrentHashMap.newKeySet();

    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "store-watchdog");
        thread.setDaemon(true);
        return thread;
    });

    WatchedHttpClient(SdkHttpClient client, StallLimits limits) {
        this.client = client;
        this.limits = limits;
        var unused = watchdog.scheduleWithFixedDelay(
                () -> waiting.forEach(WatchedRequest::abortIfDue), 0, CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        WatchedRequest exchange = new WatchedRequest(waiting, limits.response());
        HttpExecuteRequest.Builder watched = HttpExecuteRequest.builder().request(request.httpRequest());
        request.contentStreamProvider()
                .ifPresent(content -> watched.contentStreamProvider(() -> exchange.sending(content.newStream())));
        ExecutableHttpRequest prepared = client.prepareRequest(watched.build());
        exchange.abortBy(prepared);
        // S3 keeps a slow CompleteMultipartUpload alive with white space, so only a GET has a minimum rate.
        boolean download = request.httpRequest().method() == SdkHttpMethod.GET;
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                HttpExecuteResponse response = exchange.await(prepared::call);
                exchange.expect(download ? limits.minBytes() : 1, download ? limits.download() : limits.response());
                HttpExecuteResponse.Builder answer =
                        HttpExecuteResponse.builder().response(response.httpResponse());
                response.responseBody().ifPresent(body -> {
                    InputStream received = exchange.receiving(body);
                    answer.responseBody(AbortableInputStream.create(received, body));
                });
                return answer.build();
            }

            @Override
            public void abort() {
                prepared.abort();
            }
        };
    }

    @Override
    public String clientName() {
        return client.clientName();
    }

    @Override
    public void close() {
        client.close();
        watchdog.shutdown();
    }
}
