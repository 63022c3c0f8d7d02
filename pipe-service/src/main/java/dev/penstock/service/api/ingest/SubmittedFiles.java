package dev.penstock.service.api.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.KeySegments;
import dev.penstock.service.api.wire.RequestBodies;
import java.util.List;

/** The files of one {@code insertFiles} request. */
public record SubmittedFiles(List<File> files) {
    private static final int MAX_FILES = 5000;
    private static final int MAX_PATH_BYTES = 1024;

    /** One submitted file. The size is only a hint, and is negative if it was not given. */
    public record File(String path, long size) {}

    /** Thrown for a request with more files than the API's limit. */
    public static final class TooMany extends IllegalArgumentException {
        private TooMany(int files) {
            super("The request has " + files + " files, and may have 5,000. Split it.");
        }
    }

    /** Throws an {@link IllegalArgumentException} whose message is for users. */
    public SubmittedFiles {
        if (files.isEmpty()) {
            throw new IllegalArgumentException(
                    "The request names no file. Send {\"files\": [{\"path\": \"a.csv\"}]}, or a path on each line as text/plain.");
        }
        if (files.size() > MAX_FILES) {
            throw new TooMany(files.size());
        }
        for (int index = 0; index < files.size(); index++) {
            String path = files.get(index).path();
            if (path.isEmpty()
                    || path.getBytes(UTF_8).length > MAX_PATH_BYTES
                    || path.contains("\0")
                    // Azure takes a backslash for a slash.
                    || KeySegments.hasDotSegment(path.replace('\\', '/'))) {
                throw new IllegalArgumentException(
                        "The path of file " + (index + 1)
                                + " must be below the pipe's location, have 1 to 1,024 bytes, and have no part that is '.' or '..'. Nothing was queued.");
            }
        }
    }

    public static SubmittedFiles ofJson(byte[] body) {
        return new SubmittedFiles(RequestBodies.parse(body)
                .path("files")
                .valueStream()
                .map(file -> new File(
                        file.path("path").isTextual() ? file.path("path").asText() : "",
                        file.path("size").asLong(-1)))
                .toList());
    }

    public static SubmittedFiles ofLines(byte[] body) {
        return new SubmittedFiles(new String(body, UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .map(path -> new File(path, -1))
                .toList());
    }
}
