package dev.penstock.cli.connections;

import static dev.penstock.service.api.wire.StageFileRequests.and;
import static dev.penstock.service.api.wire.StageFileRequests.query;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_CREATED;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.api.wire.StageFileRequests;
import dev.penstock.service.statements.transfers.StageAddress;
import dev.penstock.service.statements.transfers.StageFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Lists, uploads and downloads the files of a daemon's internal stages over HTTP, for PUT and GET. The session is named so that its temporary stages are found. */
record DaemonFiles(DaemonClient daemon, String session) implements StageFiles {
    private static final int CHUNK_BYTES = 1 << 16;

    @Override
    public List<Entry> list(StageAddress prefix, String pattern) throws IOException {
        String target = StageFileRequests.LIST + queryFor(prefix) + and(StageFileRequests.PATTERN, pattern);
        try (ClientResult listing = daemon.send("GET", target, daemon::reply).result()) {
            return StageFileRequests.entries(listing.rows());
        }
    }

    @Override
    public boolean exists(StageAddress file) throws IOException {
        return daemon.send("GET", StageFileRequests.EXISTS + queryFor(file), http -> {
            try (InputStream answer = daemon.expect(HTTP_OK, http)) {
                return Boolean.parseBoolean(new String(answer.readAllBytes(), UTF_8));
            }
        });
    }

    @Override
    public boolean upload(StageAddress file, boolean overwrite, Content content) throws IOException {
        String target = StageFileRequests.CONTENT
                + queryFor(file)
                + and(StageFileRequests.OVERWRITE, String.valueOf(overwrite));
        return daemon.send("PUT", target, http -> {
            http.setRequestProperty("Content-Type", "application/octet-stream");
            http.setDoOutput(true);
            http.setChunkedStreamingMode(CHUNK_BYTES);
            try {
                content.writeTo(http.getOutputStream());
            } catch (IOException | RuntimeException e) {
                // Closing the stream would send the last chunk, and the daemon would keep half of a file.
                http.disconnect();
                throw e;
            }
            if (http.getResponseCode() == HTTP_CONFLICT) {
                return false;
            }
            daemon.expect(HTTP_CREATED, http).close();
            return true;
        });
    }

    @Override
    public Download download(StageAddress file) throws IOException {
        return daemon.send(
                "GET",
                StageFileRequests.CONTENT + queryFor(file),
                http -> new Download(daemon.expect(HTTP_OK, http), http.getContentLengthLong()));
    }

    private String queryFor(StageAddress address) {
        return query(address) + and(StageFileRequests.SESSION, session);
    }
}
