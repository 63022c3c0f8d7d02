package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.Envelope;
import dev.penstock.service.api.drivers.Ticket;
import dev.penstock.service.api.drivers.Tickets;
import dev.penstock.service.runtime.secrets.AdminToken;
import dev.penstock.service.runtime.users.LoginRefused;
import dev.penstock.service.statements.executions.Sessions;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks for a login on every path but the few that show no data, so a new endpoint is closed until it is listed. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
final class LoginFilter {
    private static final Set<String> OPEN_PATHS = Set.of(
            ProbeController.METRICS, ProbeController.LIVENESS, ProbeController.READINESS, SessionController.LOGIN, "/");

    /** The console's own files. */
    private static final Pattern OPEN_FILES = Pattern.compile("/console/[a-z0-9-]+\\.[a-z]+");

    private static final Pattern LOGIN = Pattern.compile("(?i)Bearer +(.+)|Snowflake +Token=\"(.+)\"");

    /** Where a driver learns that its session has ended only from a reply in its own form. */
    private static final Pattern DRIVERS_PATHS =
            Pattern.compile("/session(/heartbeat|/token-request)?|/queries/[^/]+/[^/]+|/monitoring/queries/.+");

    private final Backend backend;

    LoginFilter(Backend backend) {
        this.backend = backend;
    }

    /** It may wait for another try from the same address. */
    @RequestFilter
    @PreMatching
    @ExecuteOn(TaskExecutors.IO)
    @Nullable
    HttpResponse<?> check(HttpRequest<?> request) {
        if (OPEN_PATHS.contains(request.getPath())
                || OPEN_FILES.matcher(request.getPath()).matches()) {
            return null;
        }
        try {
            request.setAttribute(Caller.ATTRIBUTE, identify(request));
            return null;
        } catch (LoginRefused refused) {
            if (isOfDriver(request)) {
                return DriverReplies.send(Envelope.failure(refused));
            }
            boolean mustWait = !refused.retryAfter().isZero();
            MutableHttpResponse<byte[]> reply =
                    Replies.failure(mustWait ? HttpStatus.TOO_MANY_REQUESTS : HttpStatus.UNAUTHORIZED, refused);
            return mustWait
                    ? reply.header(
                            HttpHeaders.RETRY_AFTER,
                            Long.toString(refused.retryAfter().toSeconds()))
                    : reply.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
    }

    private static boolean isOfDriver(HttpRequest<?> request) {
        return DRIVERS_PATHS.matcher(request.getPath()).matches()
                && request.getHeaders().getAuthorization().orElse("").startsWith("Snowflake ");
    }

    private Caller identify(HttpRequest<?> request) {
        if (request.getPath().startsWith(Tickets.PATH)) {
            Ticket ticket = backend.drivers()
                    .tickets()
                    .read(request.getParameters().getFirst(Tickets.PARAMETER).orElse(""));
            request.setAttribute(TicketController.ATTRIBUTE, ticket);
            return new Caller(
                    backend.sessions().find(ticket.session()).account().user(), null);
        }
        Matcher login =
                LOGIN.matcher(request.getHeaders().getAuthorization().orElse("").strip());
        if (!login.matches()) {
            throw new LoginRefused(
                    "390101",
                    "A login is needed. Send 'Authorization: Bearer' with a user's token, the daemon's "
                            + AdminToken.VARIABLE + ", or else the content of admin.token in its data folder.");
        }
        String token = Objects.requireNonNullElse(login.group(1), login.group(2));
        if (Sessions.isToken(token)) {
            Sessions.Open open = backend.sessions().find(token);
            return new Caller(open.account().user(), open);
        }
        return new Caller(
                backend.accounts().byToken(token, Caller.addressOf(request)).user(), null);
    }
}
