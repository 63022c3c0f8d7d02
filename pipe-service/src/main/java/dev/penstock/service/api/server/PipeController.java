package dev.penstock.service.api.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.service.api.ingest.PipeApi;
import dev.penstock.service.api.ingest.PipeApis;
import dev.penstock.service.api.ingest.SubmittedFiles;
import dev.penstock.service.runtime.TimestampLiterals;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.sql.tree.SqlException;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;

/** The HTTP endpoints of Snowpipe's REST API: insertFiles, insertReport and loadHistoryScan. */
@Controller("/v1/data/pipes")
@ExecuteOn(TaskExecutors.IO)
final class PipeController {
    private static final String DEFAULT_RECENT_SECONDS = "600";

    private interface Call {
        JsonNode on(PipeApi pipe) throws IOException;
    }

    private final PipeApis pipes;
    private final BodyReceiver bodies;

    PipeController(ApiServices services, BodyReceiver bodies) {
        this.bodies = bodies;
        this.pipes = services.pipes();
    }

    @Post(value = "/{pipe:.+}/insertFiles", consumes = MediaType.ALL)
    HttpResponse<?> insertFiles(HttpRequest<?> http, String pipe) {
        boolean lines = http.getContentType()
                .filter(type -> type.getName().equals(MediaType.TEXT_PLAIN))
                .isPresent();
        String requestId = http.getParameters()
                .getFirst("requestId")
                .orElseGet(() -> UUID.randomUUID().toString());
        return answer(
                http,
                pipe,
                Role.LOADER,
                api -> api.insertFiles(
                        bodies.parse(http, lines ? SubmittedFiles::ofLines : SubmittedFiles::ofJson), requestId));
    }

    @Get("/{pipe:.+}/insertReport")
    HttpResponse<?> insertReport(HttpRequest<?> http, String pipe) {
        String seconds = http.getParameters().getFirst("recentSeconds").orElse(DEFAULT_RECENT_SECONDS);
        String mark = http.getParameters()
                .getFirst("beginMark")
                .filter(text -> !text.isEmpty())
                .orElse(null);
        return seconds.matches("[0-9]{1,9}")
                ? answer(
                        http,
                        pipe,
                        Role.READER,
                        api -> api.insertReport(mark, Duration.ofSeconds(Long.parseLong(seconds))))
                : Replies.badRequest("recentSeconds takes a whole number.");
    }

    @Get("/{pipe:.+}/loadHistoryScan")
    HttpResponse<?> loadHistoryScan(HttpRequest<?> http, String pipe) {
        return answer(
                http,
                pipe,
                Role.READER,
                api -> api.loadHistoryScan(
                        timestamp(http, "startTimeInclusive")
                                .orElseThrow(() -> new IllegalArgumentException("startTimeInclusive is missing.")),
                        timestamp(http, "endTimeExclusive").orElseGet(Instant::now)));
    }

    private HttpResponse<?> answer(HttpRequest<?> http, String pipe, Role needed, Call call) {
        return Replies.attempt(() -> {
            Caller.of(http).user().require(needed, "This call");
            Optional<PipeApi> api = pipes.of(pipe);
            try {
                return api.isPresent()
                        ? Replies.json(call.on(api.get()))
                        : Replies.failure(
                                HttpStatus.NOT_FOUND,
                                new SqlException(
                                        "390404",
                                        "02000",
                                        "There is no such pipe. Name it in full, as in MAIN.PUBLIC.TRIPS.",
                                        null));
            } catch (IllegalArgumentException e) {
                return Replies.failure(
                        e instanceof SubmittedFiles.TooMany ? HttpStatus.TOO_MANY_REQUESTS : HttpStatus.BAD_REQUEST,
                        HttpErrors.badRequest(String.valueOf(e.getMessage())));
            }
        });
    }

    /**
     * Parses a timestamp parameter. The plus sign of an offset arrives as a space if the client did not URL-encode it.
     */
    private static Optional<Instant> timestamp(HttpRequest<?> http, String parameter) {
        return http.getParameters()
                .getFirst(parameter)
                .map(text -> TimestampLiterals.parse(text.replaceAll("(?<=T[0-9:.]{5,18}) ", "+"), ZoneOffset.UTC));
    }
}
