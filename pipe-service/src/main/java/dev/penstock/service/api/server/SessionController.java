package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.DriverResponse;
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

/**
 * The HTTP endpoints for logging in and out, in the protocol of Snowflake's drivers. The shell and the console use them
 * too.
 */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class SessionController {
    static final String LOGIN = "/session/v1/login-request";

    private final ApiServices services;
    private final BodyReceiver bodies;

    SessionController(ApiServices services, BodyReceiver bodies) {
        this.bodies = bodies;
        this.services = services;
    }

    @Post(value = LOGIN, consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> logIn(HttpRequest<?> http) {
        try {
            return DriverReplies.send(services.drivers()
                    .logins()
                    .logIn(
                            RequestBodies.parseLogin(bodies.stream(http)),
                            http.getParameters().getFirst("databaseName").orElse(""),
                            http.getParameters().getFirst("schemaName").orElse(""),
                            Caller.addressOf(http)));
        } catch (SqlException refused) {
            return DriverReplies.send(DriverResponse.failure(refused));
        } catch (IllegalArgumentException e) {
            return Replies.badRequest(String.valueOf(e.getMessage()));
        }
    }

    @Post(value = "/session", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> logOut(HttpRequest<?> http) {
        Optional.ofNullable(Caller.of(http).login()).ifPresent(services.sessions()::close);
        return DriverReplies.send(DriverResponse.success());
    }

    /** Does nothing: {@link LoginFilter} has already renewed the session, and telemetry is discarded. */
    @Post(
            uris = {"/session/heartbeat", "/telemetry/send"},
            consumes = MediaType.ALL,
            produces = MediaType.ALL)
    HttpResponse<?> acknowledge() {
        return DriverReplies.send(DriverResponse.success());
    }

    @Post(value = "/session/token-request", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> renew(HttpRequest<?> http) {
        return DriverReplies.to(http, services.drivers().logins()::renew);
    }
}
