package dev.penstock.service.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.daemon.DaemonAddress;
import dev.penstock.service.secrets.AdminToken;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.wire.ReplyReader;
import dev.penstock.service.wire.StatementRequest;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs statements on a daemon. It uses the JDK's older HTTP client, which starts in a fraction of the newer one's time. */
final class DaemonConnection implements SqlConnection {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private final URI url;
    private final String token;
    private Namespace namespace = Namespace.DEFAULT;

    private DaemonConnection(URI url, String token) {
        this.url = url;
        this.token = token;
    }

    /** Finds the daemon at a URL, or else that of a config. A data folder's token goes only to that folder's daemon. */
    static DaemonConnection find(@Nullable URI statedUrl, ConfigFile config, Map<String, String> environment)
            throws IOException {
        Optional<URI> local = DaemonAddress.of(config.dataFolder());
        URI url = statedUrl != null
                ? statedUrl
                : local.orElseGet(() -> config.server().url());
        if (url.getHost() == null || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
            throw new IOException("--url must look like http://host:8470.");
        }
        Optional<String> token = AdminToken.stated(environment);
        Path tokenFile = AdminToken.file(config.dataFolder());
        if (token.isEmpty()
                && local.filter(own -> own.getAuthority().equals(url.getAuthority()))
                        .isPresent()
                && Files.exists(tokenFile)) {
            token = Optional.of(Files.readString(tokenFile).strip());
        }
        return new DaemonConnection(url, token.orElse(""));
    }

    @Override
    public Result run(String statement) throws IOException {
        byte[] request = new StatementRequest(statement, namespace).toJson();
        HttpURLConnection http =
                (HttpURLConnection) URI.create(url.toString().replaceAll("/+$", "") + StatementRequest.PATH)
                        .toURL()
                        .openConnection();
        http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json");
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setDoOutput(true);
        // In streaming mode the client never sends a statement a second time by itself.
        http.setFixedLengthStreamingMode(request.length);
        try {
            http.getOutputStream().write(request);
            if (http.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new IOException(
                        "The daemon at " + url + (token.isEmpty() ? " needs a login" : " refused the token")
                                + ". Name its config with --config, or set " + AdminToken.VARIABLE + " to its token.");
            }
            InputStream body = http.getResponseCode() < HttpURLConnection.HTTP_BAD_REQUEST
                    ? http.getInputStream()
                    : http.getErrorStream();
            ReplyReader.Reply reply = ReplyReader.read(body == null ? InputStream.nullInputStream() : body);
            namespace = reply.namespace();
            return reply.result();
        } catch (ConnectException | UnknownHostException e) {
            throw new IOException(
                    "No daemon answers at " + url + ". Start one with penstock serve, or use --data-dir.", e);
        } catch (SocketException e) {
            throw new IOException(
                    "The connection to " + url + " failed (" + e.getMessage()
                            + "). The statement may or may not have run.",
                    e);
        } catch (JsonProcessingException e) {
            throw new IOException(
                    "What answers at " + url + " is not Penstock (HTTP " + http.getResponseCode() + ").", e);
        }
    }

    @Override
    public void close() {}
}
