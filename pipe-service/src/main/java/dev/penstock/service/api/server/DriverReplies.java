package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.Client;
import dev.penstock.service.api.drivers.Envelope;
import dev.penstock.service.runtime.users.LoginRefused;
import dev.penstock.service.statements.executions.Outcome;
import dev.penstock.service.statements.executions.Sessions;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import java.io.IOException;
import java.net.URI;
import java.util.regex.Pattern;

/** Answers drivers, which expect a failure in the body and would try a bad status again. */
final class DriverReplies {
    private static final Pattern HOST = Pattern.compile("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+])(:[0-9]{1,5})?");

    @FunctionalInterface
    interface Work {
        Envelope respond(Client client) throws IOException;
    }

    private DriverReplies() {}

    static HttpResponse<?> to(HttpRequest<?> http, Work work) {
        try {
            return send(work.respond(client(http)));
        } catch (IncomingBodies.Refusal e) {
            return e.reply();
        } catch (IllegalArgumentException e) {
            return send(Envelope.failure(HttpErrors.badRequest(String.valueOf(e.getMessage()))));
        } catch (IOException | RuntimeException e) {
            return send(Envelope.failure(Outcome.Failed.of(e).error()));
        }
    }

    static HttpResponse<?> send(Envelope reply) {
        return Replies.attempt(() -> Replies.content(reply.content(), reply.bytes(), MediaType.APPLICATION_JSON_TYPE));
    }

    /** The headers shape only the URLs that their own sender gets. */
    static Client client(HttpRequest<?> http) {
        Sessions.Open login = Caller.of(http).login();
        if (login == null) {
            throw new LoginRefused(
                    "390104", "This takes a session's token. Log in at " + SessionController.LOGIN + ".");
        }
        String host = http.getHeaders().getFirst(HttpHeaders.HOST).orElse("");
        if (!HOST.matcher(host).matches()) {
            throw HttpErrors.badRequest(
                    "The request needs a Host header that is a name or an address, and perhaps a port.");
        }
        boolean secure =
                http.isSecure() || "https".equalsIgnoreCase(http.getHeaders().get("X-Forwarded-Proto"));
        return new Client(
                login,
                URI.create((secure ? "https://" : "http://") + host),
                http.getHeaders().getFirst(HttpHeaders.USER_AGENT).orElse(""));
    }
}
