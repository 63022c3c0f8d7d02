package dev.penstock.service.server;

import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.wire.StatementRequest;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.web.router.exceptions.UnsatisfiedRouteException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** SQL over HTTP, in the form of Snowflake's SQL API. */
@Controller
final class StatementController {
    private final Backend backend;

    StatementController(Backend backend) {
        this.backend = backend;
    }

    @Post(value = StatementRequest.PATH, consumes = MediaType.ALL)
    @ExecuteOn(TaskExecutors.IO)
    HttpResponse<?> execute(HttpRequest<?> http, @Body byte[] body) throws IOException {
        List<String> notices = new ArrayList<>();
        StatementRequest request;
        try {
            refuseOtherModes(http);
            request = StatementRequest.parse(body, notices);
        } catch (IllegalArgumentException e) {
            return Replies.badRequest(String.valueOf(e.getMessage()));
        }
        Session session = new Session(request.namespace(), request.previousHandles());
        return Replies.attempt(() -> {
            try (Result result = backend.statements().run(request.statement(), session)) {
                notices.addAll(result.notices());
                return Replies.success(new Result(result.rows(), notices), session, backend.scratchFolder());
            }
        });
    }

    @io.micronaut.http.annotation.Error(UnsatisfiedRouteException.class)
    HttpResponse<?> executeWithoutBody(HttpRequest<?> http) throws IOException {
        return execute(http, new byte[0]);
    }

    private static void refuseOtherModes(HttpRequest<?> http) {
        if ("true".equalsIgnoreCase(http.getParameters().get("async"))
                || "false".equalsIgnoreCase(http.getParameters().get("nullable"))) {
            throw new IllegalArgumentException("async=true and nullable=false are not supported yet.");
        }
    }
}
