package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.Envelope;
import dev.penstock.service.api.wire.RequestBodies;
import dev.penstock.sql.tree.SqlException;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Optional;

/** Logging in and out, as Snowflake's drivers do. The shell and the console do the same. */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class SessionController {
    static final String LOGIN = "/session/v1/login-request";

    private final Backend backend;
    private final IncomingBodies bodies;

    SessionController(Backend backend, IncomingBodies bodies) {
        this.bodies = bodies;
        this.backend = backend;
    }

    @Post(value = LOGIN, consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> logIn(HttpRequest<?> http) {
        try {
            return DriverReplies.send(backend.drivers()
                    .logins()
                    .logIn(
                            RequestBodies.parseLogin(bodies.stream(http)),
                            http.getParameters().getFirst("databaseName").orElse(""),
                            http.getParameters().getFirst("schemaName").orElse(""),
                            Caller.addressOf(http)));
        } catch (SqlException refused) {
            return DriverReplies.send(Envelope.failure(refused));
        } catch (IllegalArgumentException e) {
            return Replies.badRequest(String.valueOf(e.getMessage()));
        }
    }

    @Post(value = "/session", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> logOut(HttpRequest<?> http) {
        Optional.ofNullable(Caller.of(http).login()).ifPresent(backend.sessions()::close);
        return DriverReplies.send(Envelope.success());
    }

    /** Passing the login has renewed the session. Telemetry is not read. */
    @Post(
            uris = {"/session/heartbeat", "/telemetry/send"},
            consumes = MediaType.ALL,
            produces = MediaType.ALL)
    HttpResponse<?> acknowledge() {
        return DriverReplies.send(Envelope.success());
    }

    @Post(value = "/session/token-request", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> renew(HttpRequest<?> http) {
        return DriverReplies.to(http, backend.drivers().logins()::renew);
    }
}
