package dev.penstock.service.server;

import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.wire.ReplyWriter;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.catalog.StoreException;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.server.types.files.StreamedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns results and failures into responses. */
final class Replies {
    private static final Logger LOG = LoggerFactory.getLogger(Replies.class);
    private static final int MOST_BYTES_IN_MEMORY = 1 << 20;
    private static final String INTERNAL_ERROR = "000603";

    @FunctionalInterface
    interface Work {
        HttpResponse<?> respond() throws IOException;
    }

    private Replies() {}

    /** The work's response, or else one whose status says who is at fault. */
    static HttpResponse<?> attempt(Work work) {
        try {
            return work.respond();
        } catch (SqlException e) {
            return failure(HttpStatus.UNPROCESSABLE_ENTITY, e);
        } catch (StoreException | IOException e) {
            return failure(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    new SqlException(INTERNAL_ERROR, "58030", String.valueOf(e.getMessage()), null));
        } catch (RuntimeException e) {
            LOG.error("A request failed unexpectedly.", e);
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
    static HttpResponse<?> success(Result result, Session session, Path scratchFolder) throws IOException {
        DeferredFileOutputStream spool = DeferredFileOutputStream.builder()
                .setThreshold(MOST_BYTES_IN_MEMORY)
                .setDirectory(scratchFolder)
                .setPrefix("result")
                .get();
        try (spool) {
            long rowCount = ReplyWriter.writeRows(result.rows(), spool);
            InputStream reply = ReplyWriter.success(result, session, rowCount, spool.toInputStream());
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

    static HttpResponse<byte[]> badRequest(String message) {
        return failure(HttpStatus.BAD_REQUEST, HttpErrors.badRequest(message));
    }

    static HttpResponse<byte[]> failure(HttpStatus status, SqlException error) {
        return HttpResponse.<byte[]>status(status)
                .contentType(MediaType.APPLICATION_JSON_TYPE)
                .body(ReplyWriter.failure(error));
    }
}
