package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.DriverClient;
import dev.penstock.service.api.drivers.DriverResponse;
import dev.penstock.service.runtime.users.LoginRefusedException;
import dev.penstock.service.statements.executions.Outcome;
import dev.penstock.service.statements.executions.Sessions;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import java.io.IOException;
import java.net.URI;
import java.util.regex.Pattern;

/**
 * Builds HTTP responses for drivers. A failure goes in the body with status 200, because drivers retry on an error
 * status.
 */
final class DriverReplies {
    private static final Pattern HOST = Pattern.compile("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+])(:[0-9]{1,5})?");

    @FunctionalInterface
    interface Work {
        DriverResponse respond(DriverClient client) throws IOException;
    }

    private DriverReplies() {}

    static HttpResponse<?> to(HttpRequest<?> http, Work work) {
        try {
            return send(work.respond(client(http)));
        } catch (BodyReceiver.BodyRefusedException e) {
            return e.reply();
        } catch (IllegalArgumentException e) {
            return send(DriverResponse.failure(HttpErrors.badRequest(String.valueOf(e.getMessage()))));
        } catch (IOException | RuntimeException e) {
            return send(DriverResponse.failure(Outcome.Failed.of(e).error()));
        }
    }

    static HttpResponse<?> send(DriverResponse reply) {
        return Replies.attempt(() -> Replies.content(reply.content(), reply.bytes(), MediaType.APPLICATION_JSON_TYPE));
    }

    /**
     * Identifies the driver. Trusting its Host and X-Forwarded-Proto is safe: they affect only the URLs sent back to
     * it.
     */
    static DriverClient client(HttpRequest<?> http) {
        Sessions.Open login = Caller.of(http).login();
        if (login == null) {
            throw new LoginRefusedException(
                    "390104", "This takes a session's token. Log in at " + SessionController.LOGIN + ".");
        }
        String host = http.getHeaders().getFirst(HttpHeaders.HOST).orElse("");
        if (!HOST.matcher(host).matches()) {
            throw HttpErrors.badRequest(
                    "The request needs a Host header that is a name or an address, and perhaps a port.");
        }
        boolean secure =
                http.isSecure() || "https".equalsIgnoreCase(http.getHeaders().get("X-Forwarded-Proto"));
        return new DriverClient(
                login,
                URI.create((secure ? "https://" : "http://") + host),
                http.getHeaders().getFirst(HttpHeaders.USER_AGENT).orElse(""));
    }
}
