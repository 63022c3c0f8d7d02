package dev.penstock.service.api.server;

import dev.penstock.service.api.wire.ReplyWriter;
import dev.penstock.service.api.wire.StageFileRequests;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.transfers.StageAddress;
import dev.penstock.service.statements.transfers.StageFiles;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/**
 * The HTTP endpoints behind the shell's PUT and GET. A request names a location in an internal stage, never a local
 * path.
 */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class StageFileController {
    @FunctionalInterface
    private interface Action {
        HttpResponse<?> at(StageAddress address) throws IOException;
    }

    private final ApiServices services;
    private final BodyReceiver bodies;

    StageFileController(ApiServices services, BodyReceiver bodies) {
        this.bodies = bodies;
        this.services = services;
    }

    @Get(StageFileRequests.LIST)
    HttpResponse<?> list(HttpRequest<?> http) {
        String pattern =
                http.getParameters().getFirst(StageFileRequests.PATTERN).orElse("");
        return answer(
                http,
                prefix -> Replies.json(
                        HttpStatus.OK,
                        ReplyWriter.whole(StageFileRequests.listing(files(http).list(prefix, pattern)))));
    }

    @Get(StageFileRequests.EXISTS)
    HttpResponse<?> exists(HttpRequest<?> http) {
        return answer(http, file -> HttpResponse.ok(String.valueOf(files(http).exists(file))));
    }

    @Get(value = StageFileRequests.CONTENT, produces = MediaType.ALL)
    HttpResponse<?> download(HttpRequest<?> http) {
        return answer(http, file -> Replies.download(files(http).download(file)));
    }

    /** Streams the body into the stage, whatever its Content-Type, no faster than the stage accepts it. */
    @Put(value = StageFileRequests.CONTENT, consumes = MediaType.ALL)
    HttpResponse<?> upload(HttpRequest<?> http) {
        String overwrite =
                http.getParameters().getFirst(StageFileRequests.OVERWRITE).orElse("false");
        if (!List.of("true", "false").contains(overwrite)) {
            return Replies.badRequest("overwrite takes true or false.");
        }
        return answer(http, file -> {
            try (InputStream body = bodies.upload(http)) {
                return files(http).upload(file, Boolean.parseBoolean(overwrite), body::transferTo)
                        ? HttpResponse.status(HttpStatus.CREATED)
                        : Replies.failure(
                                HttpStatus.CONFLICT,
                                OpenStage.failure(file.location() + " exists. Add overwrite=true to replace it."));
            }
        });
    }

    private StageFiles files(HttpRequest<?> http) {
        return services.files().apply(Caller.of(http).user());
    }

    private HttpResponse<?> answer(HttpRequest<?> http, Action action) {
        Optional<StageAddress> address =
                StageFileRequests.address(name -> http.getParameters().getFirst(name));
        return address.isEmpty()
                ? Replies.badRequest("The request needs a location, such as ?location=@stage/data.csv.")
                : Replies.attempt(() -> action.at(inSession(http, address.get())));
    }

    private StageAddress inSession(HttpRequest<?> http, StageAddress address) {
        return http.getParameters()
                .getFirst(StageFileRequests.SESSION)
                .flatMap(name -> services.sessions().findNamed(Caller.of(http).user(), name))
                .map(address::seenBy)
                .orElse(address);
    }
}
