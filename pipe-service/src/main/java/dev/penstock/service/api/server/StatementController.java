package dev.penstock.service.api.server;

import dev.penstock.service.api.wire.ArrowStream;
import dev.penstock.service.api.wire.JsonChunks;
import dev.penstock.service.api.wire.ReplyWriter;
import dev.penstock.service.api.wire.StatementRequest;
import dev.penstock.service.statements.executions.Execution;
import dev.penstock.service.statements.executions.Executions;
import dev.penstock.service.statements.executions.Outcome;
import dev.penstock.service.statements.executions.Spool;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import io.micronaut.http.HttpHeaders;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** SQL over HTTP, in the form of Snowflake's SQL API. */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class StatementController {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    /** What reads Arrow expects a stream, and not to be told to come back. */
    private static final Duration PATIENCE_FOR_ARROW = Duration.ofDays(1);

    private static final int LONGEST_REQUEST_ID = 200;

    private final Executions executions;
    private final IncomingBodies bodies;

    StatementController(Backend backend, IncomingBodies bodies) {
        this.bodies = bodies;
        this.executions = backend.executions();
    }

    @Post(value = StatementRequest.PATH, consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> execute(HttpRequest<?> http) {
        List<String> notices = new ArrayList<>();
        String requestId = http.getParameters()
                .getFirst("requestId")
                .filter(id -> !id.isEmpty())
                .orElse(null);
        StatementRequest request;
        try {
            if ("false".equalsIgnoreCase(http.getParameters().get("nullable"))) {
                throw new IllegalArgumentException(
                        "nullable=false is not supported: NULL would pass for the text 'null'.");
            }
            if (requestId != null && requestId.length() > LONGEST_REQUEST_ID) {
                throw new IllegalArgumentException("requestId is longer than 200 characters. Use a UUID.");
            }
            request = bodies.parse(http, body -> StatementRequest.parse(body, notices));
        } catch (IncomingBodies.Refusal e) {
            return e.reply();
        } catch (IllegalArgumentException e) {
            return Replies.badRequest(String.valueOf(e.getMessage()));
        }
        boolean arrow = http.getHeaders().getAll(HttpHeaders.ACCEPT).stream()
                .anyMatch(types -> types.contains(ArrowStream.MEDIA_TYPE));
        Session session = new Session(Caller.of(http).user(), request.namespace(), request.previousHandles());
        return Replies.attempt(() -> {
            Execution execution = executions.start(new Execution.Request(
                    request.bindings().applyTo(SqlParser.prepare(request.statement())),
                    session,
                    arrow ? new ArrowStream() : new JsonChunks(),
                    requestId,
                    request.timeout()));
            return "true".equalsIgnoreCase(http.getParameters().get("async"))
                    ? running(execution)
                    : answer(execution, arrow ? PATIENCE_FOR_ARROW : PATIENCE, notices);
        });
    }

    /** With {@code wait}, which is ours, a client hears of the end at once and need not ask in a loop. */
    @Get(value = StatementRequest.PATH + "/{handle}", produces = MediaType.ALL)
    HttpResponse<?> fetch(HttpRequest<?> http, String handle) {
        String partition = http.getParameters().getFirst("partition").orElse("0");
        String wait = http.getParameters().getFirst("wait").orElse("0");
        if (!partition.matches("[0-9]{1,9}") || !wait.matches("[0-9]{1,9}")) {
            return Replies.badRequest("partition and wait each take a whole number.");
        }
        int index = Integer.parseInt(partition);
        Duration patience = Collections.min(List.of(Duration.ofMillis(Integer.parseInt(wait)), PATIENCE));
        return with(http, handle, execution -> {
            if (index == 0 || !(execution.await(patience).orElse(null) instanceof Outcome.Succeeded result)) {
                return answer(execution, index == 0 ? patience : Duration.ZERO, List.of());
            }
            List<Spool.Chunk> chunks = result.rows().chunks();
            return index < chunks.size()
                    ? Replies.content(
                            ReplyWriter.partition(result.rows().open(index)),
                            chunks.get(index).bytes(),
                            MediaType.APPLICATION_JSON_TYPE)
                    : Replies.badRequest("The result's partitions go from 0 to " + (chunks.size() - 1) + ".");
        });
    }

    /** Says how the statement ended, since one that had begun to commit is not undone. */
    @Post(value = StatementRequest.PATH + "/{handle}/cancel", consumes = MediaType.ALL)
    HttpResponse<?> cancel(HttpRequest<?> http, String handle) {
        return with(http, handle, execution -> {
            execution.control().cancel();
            Outcome outcome = execution.await(PATIENCE).orElse(null);
            return outcome == null
                    ? running(execution)
                    : Replies.json(
                            HttpStatus.OK,
                            outcome instanceof Outcome.Failed failed
                                    ? ReplyWriter.failure(failed.error(), handle)
                                    : ReplyWriter.endedFirst(handle));
        });
    }

    private interface Action {
        HttpResponse<?> on(Execution execution) throws IOException;
    }

    private HttpResponse<?> with(HttpRequest<?> http, String handle, Action action) {
        Optional<Execution> execution = executions.find(Caller.of(http).user(), handle);
        return execution.isPresent()
                ? Replies.attempt(() -> action.on(execution.get()))
                : Replies.failure(
                        HttpStatus.NOT_FOUND,
                        new SqlException(
                                "000709",
                                "02000",
                                "No statement of yours has this handle. It may have been forgotten, or have run on another node.",
                                null));
    }

    private static HttpResponse<?> answer(Execution execution, Duration patience, List<String> notices)
            throws IOException {
        Outcome outcome = execution.await(patience).orElse(null);
        if (outcome instanceof Outcome.Failed failed) {
            return Replies.json(Replies.statusOf(failed), ReplyWriter.failure(failed.error(), execution.id()));
        }
        if (!(outcome instanceof Outcome.Succeeded result)) {
            return running(execution);
        }
        long bytes = result.rows().chunks().get(0).bytes();
        return execution.encoding() instanceof ArrowStream
                ? Replies.content(result.rows().open(0), bytes, MediaType.of(ArrowStream.MEDIA_TYPE))
                : Replies.content(
                        ReplyWriter.success(execution, result, notices), bytes, MediaType.APPLICATION_JSON_TYPE);
    }

    private static HttpResponse<?> running(Execution execution) {
        return Replies.json(HttpStatus.ACCEPTED, ReplyWriter.running(execution));
    }
}
