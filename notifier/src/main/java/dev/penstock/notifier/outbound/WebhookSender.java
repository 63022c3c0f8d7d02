package dev.penstock.notifier.outbound;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.net.Authenticator;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Posts each message to a webhook. The URL is treated as a secret, and redirects are not followed. */
public final class WebhookSender implements Sender {
    /** Replaced by the message. It must stand inside a JSON string in the body template. */
    public static final String PLACEHOLDER = "SNOWFLAKE_WEBHOOK_MESSAGE";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Java 17 cannot close a client, so all share one, made on first use. */
    private static final class Shared {
        static final HttpClient CLIENT = create();

        private static HttpClient create() {
            HttpClient.Builder client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
            // HttpClient uses the default proxy selector by itself, but not the default authenticator.
            Optional.ofNullable(Authenticator.getDefault()).ifPresent(client::authenticator);
            return client.build();
        }
    }

    private final HttpRequest.Builder request;
    private final @Nullable String template;

    /** Throws {@link IllegalArgumentException}, with a message for users, if a setting is invalid. */
    public WebhookSender(String url, Map<String, String> headers, @Nullable String template) {
        if (template != null && !template.contains(PLACEHOLDER)) {
            throw new IllegalArgumentException(
                    "The body's template must hold " + PLACEHOLDER + ", where the message goes.");
        }
        this.template = template;
        // The causes are left out, since they quote what may be a secret.
        try {
            request = HttpRequest.newBuilder(URI.create(url)).header("Content-Type", "application/json");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The webhook's URL must look like https://host/path.");
        }
        if (URI.create(url).getUserInfo() != null) {
            throw new IllegalArgumentException(
                    "The webhook's URL cannot hold a password. Use an Authorization header.");
        }
        headers.forEach((name, value) -> {
            try {
                request.setHeader(name, value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "The header " + name + " cannot be sent: it is reserved or malformed.");
            }
        });
    }

    @Override
    public void send(String key, String json) throws IOException, InterruptedException {
        String body = template == null ? json : template.replace(PLACEHOLDER, inString(json));
        // Sent asynchronously, because HttpRequest's own timeout covers only the headers and not the body.
        CompletableFuture<HttpResponse<Void>> reply = Shared.CLIENT.sendAsync(
                request.copy().POST(HttpRequest.BodyPublishers.ofString(body)).build(),
                HttpResponse.BodyHandlers.discarding());
        try {
            int status = reply.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode();
            if (status / 100 != 2) {
                throw new IOException("The webhook answered with status " + status + ".");
            }
        } catch (ExecutionException e) {
            throw new IOException("The webhook cannot be reached: " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new IOException("The webhook did not answer in " + TIMEOUT.toSeconds() + " seconds.", e);
        } finally {
            reply.cancel(true);
        }
    }

    @Override
    public void close() {}

    /**
     * Escapes JSON for use in a JSON string. Also escapes {@code <}, or chat services would act on {@code <!channel>}
     * in a file name.
     */
    private static String inString(String json) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(json.replace("<", "\\u003c")));
    }
}
