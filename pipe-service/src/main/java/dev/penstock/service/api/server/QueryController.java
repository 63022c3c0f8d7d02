package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.DriverQueries;
import dev.penstock.service.api.wire.RequestBodies;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** The HTTP endpoints through which Snowflake's drivers run statements and fetch results. */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class QueryController {
    private final DriverQueries queries;
    private final BodyReceiver bodies;

    QueryController(ApiServices services, BodyReceiver bodies) {
        this.bodies = bodies;
        this.queries = services.drivers().queries();
    }

    @Post(value = "/queries/v1/query-request", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> submit(HttpRequest<?> http) {
        String requestId = http.getParameters().getFirst("requestId").orElse("");
        return DriverReplies.to(
                http, client -> queries.submit(client, bodies.parse(http, RequestBodies::parse), requestId));
    }

    @Get(value = "/queries/{id}/result", produces = MediaType.ALL)
    HttpResponse<?> result(HttpRequest<?> http, String id) {
        return DriverReplies.to(http, client -> queries.result(client, id));
    }

    /**
     * Unlike the other endpoints, this reports failure by HTTP status, because a driver takes any 200 response for
     * rows.
     */
    @Get(value = "/queries/{id}/chunks/{index}", produces = MediaType.ALL)
    HttpResponse<?> chunk(HttpRequest<?> http, String id, String index) {
        if (!index.matches("[0-9]{1,9}")) {
            return Replies.badRequest("A chunk has a whole number.");
        }
        return Replies.attempt(() -> {
            DriverQueries.Chunk chunk = queries.chunk(DriverReplies.client(http), id, Integer.parseInt(index));
            // Not labelled as JSON, or Node's driver would parse the chunk before adding its brackets.
            return Replies.content(chunk.content(), chunk.bytes(), MediaType.APPLICATION_OCTET_STREAM_TYPE);
        });
    }

    @Get(value = "/monitoring/queries/{id}", produces = MediaType.ALL)
    HttpResponse<?> status(HttpRequest<?> http, String id) {
        return DriverReplies.to(http, client -> queries.status(client, id));
    }

    @Post(value = "/queries/v1/abort-request", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> cancelRequest(HttpRequest<?> http) {
        return DriverReplies.to(
                http, client -> queries.cancelRequest(client, bodies.parse(http, RequestBodies::parse)));
    }

    @Post(value = "/queries/{id}/abort-request", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> cancel(HttpRequest<?> http, String id) {
        return DriverReplies.to(http, client -> queries.cancel(client, id));
    }
}
