package dev.penstock.service.server;

import dev.penstock.service.wire.ReplyWriter;
import dev.penstock.service.wire.StatementRequest;
import dev.penstock.sql.tree.SqlException;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;

/** Gives the requests that Micronaut refuses by itself the same form of reply as any other error. */
@Singleton
final class HttpErrors implements ErrorResponseProcessor<byte[]> {
    /** Room for the longest statement, even with every character escaped. */
    static final int MOST_BODY_MEBIBYTES = 8;

    static SqlException badRequest(String message) {
        return new SqlException("390142", "08P01", message, null);
    }

    @Override
    public MutableHttpResponse<byte[]> processResponse(ErrorContext error, MutableHttpResponse<?> response) {
        String message = switch (response.status()) {
            case REQUEST_ENTITY_TOO_LARGE ->
                "The body is larger than the limit of " + MOST_BODY_MEBIBYTES
                        + " MiB. Split the statement, or load the data from a file.";
            case NOT_FOUND, METHOD_NOT_ALLOWED ->
                "Nothing answers this method and path. SQL goes to POST " + StatementRequest.PATH + ".";
            // Micronaut's own message may quote the body, and so a secret.
            default -> "The request failed: " + response.reason() + ".";
        };
        return response.contentType(MediaType.APPLICATION_JSON_TYPE).body(ReplyWriter.failure(badRequest(message)));
    }
}
