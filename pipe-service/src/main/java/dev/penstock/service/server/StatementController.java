package dev.penstock.service.server;

import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.wire.ReplyWriter;
import dev.penstock.service.wire.StatementRequest;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.catalog.StoreException;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.web.router.exceptions.UnsatisfiedRouteException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** SQL over HTTP, in the form of Snowflake's SQL API. */
@Controller
final class StatementController {
    private static final Logger LOG = LoggerFactory.getLogger(StatementController.class);
    private static final int MOST_BYTES_IN_MEMORY = 1 << 20;
    private static final String INTERNAL_ERROR = "000603";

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
            return failure(HttpStatus.BAD_REQUEST, HttpErrors.badRequest(String.valueOf(e.getMessage())));
        }
        Session session = new Session(request.namespace());
        try (Result result = backend.statements().run(request.statement(), session)) {
            notices.addAll(result.notices());
            return success(new Result(result.rows(), notices), session);
        } catch (SqlException e) {
            return failure(HttpStatus.UNPROCESSABLE_ENTITY, e);
        } catch (StoreException | IOException e) {
            return failure(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    new SqlException(INTERNAL_ERROR, "58030", String.valueOf(e.getMessage()), null));
        } catch (RuntimeException e) {
            LOG.error("A statement failed unexpectedly.", e);
            return failure(
                    HttpStatus.INTERNAL_SERVER_ERROR,
                    new SqlException(
                            INTERNAL_ERROR,
                            "XX000",
                            "Penstock itself failed. The daemon's log has the details.",
                            null));
        }
    }

    /** The rows are spooled first: a query can fail at its last row, and by then a streamed reply would have said 200. */
    private HttpResponse<?> success(Result result, Session session) throws IOException {
        DeferredFileOutputStream spool = DeferredFileOutputStream.builder()
                .setThreshold(MOST_BYTES_IN_MEMORY)
                .setDirectory(backend.scratchFolder())
                .setPrefix("result")
                .get();
        try (spool) {
            long rowCount = ReplyWriter.writeRows(result.rows(), spool);
            InputStream reply = ReplyWriter.success(result, session.namespace(), rowCount, spool.toInputStream());
            return HttpResponse.ok(
                            spool.isInMemory()
                                    ? reply.readAllBytes()
                                    : new StreamedFile(reply, MediaType.APPLICATION_JSON_TYPE))
                    .contentType(MediaType.APPLICATION_JSON_TYPE);
        } finally {
            // The open stream keeps the content until it is closed.
            if (!spool.isInMemory()) {
                Files.deleteIfExists(spool.getPath());
            }
        }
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

    private static HttpResponse<byte[]> failure(HttpStatus status, SqlException error) {
        return HttpResponse.<byte[]>status(status)
                .contentType(MediaType.APPLICATION_JSON_TYPE)
                .body(ReplyWriter.failure(error));
    }
}
