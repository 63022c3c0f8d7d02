package dev.penstock.cli.connections;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.penstock.service.api.wire.ReplyReader;
import dev.penstock.service.api.wire.StatementRequest;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.config.ServerAddress;
import dev.penstock.service.daemon.DaemonAddress;
import dev.penstock.service.runtime.secrets.AdminToken;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.store.location.PrivateFiles;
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
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Sends authenticated requests to a daemon, and logs in again when the session expires. It uses HttpURLConnection,
 * which starts much faster than java.net.http. Thread-safe.
 */
public final class DaemonClient {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int LOGOUT_TIMEOUT_MILLIS = 1000;

    @FunctionalInterface
    interface Exchange<T> {
        T over(HttpURLConnection http) throws IOException;
    }

    /** A 401 response. The daemon did not act on the request, so it is safe to send again. */
    private static final class Unauthorized extends IOException {
        Unauthorized(String message) {
            super(message);
        }
    }

    private final URI url;
    private final @Nullable Login login;
    private final TlsTrust trust;
    private volatile @Nullable LoginSession session;
    private volatile boolean inTransaction;
    private volatile boolean hasTemporaries;

    private DaemonClient(URI url, @Nullable Login login, TlsTrust trust) {
        this.trust = trust;
        this.url = url;
        this.login = login;
    }

    /**
     * A client for the given URL, or else for the config's daemon. A data folder's token is sent only to its own
     * daemon.
     */
    public static DaemonClient find(
            @Nullable URI statedUrl,
            ConfigFile config,
            @Nullable Login statedLogin,
            @Nullable Path caFile,
            Map<String, String> environment)
            throws IOException {
        Optional<URI> local = DaemonAddress.of(config.dataFolder());
        URI url = statedUrl != null
                ? statedUrl
                : local.orElseGet(() -> config.server().url());
        if (url.getHost() == null || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
            throw new IOException("The URL must look like http://host:8470.");
        }
        Login login = statedLogin != null
                ? statedLogin
                : AdminToken.fromEnvironment(environment).map(Login.Token::new).orElse(null);
        Path tokenFile = AdminToken.file(config.dataFolder());
        if (login == null
                && local.filter(own -> own.getAuthority().equals(url.getAuthority()))
                        .isPresent()
                && Files.exists(tokenFile)) {
            login = new Login.Token(PrivateFiles.read(tokenFile));
        }
        ServerAddress.Tls own = statedUrl == null && url.getScheme().equals("https")
                ? config.server().tls()
                : null;
        return new DaemonClient(
                url, login, own != null ? TlsTrust.pinnedTo(own.certificate()) : TlsTrust.of(caFile, environment));
    }

    static void writeJson(byte[] body, HttpURLConnection http) throws IOException {
        http.setRequestProperty("Content-Type", "application/json");
        http.setDoOutput(true);
        // In streaming mode the client never sends a statement a second time by itself.
        http.setFixedLengthStreamingMode(body.length);
        http.getOutputStream().write(body);
    }

    String user() throws IOException {
        return sessionOtherThan(null).user();
    }

    <T> T send(String method, String pathAndQuery, Exchange<T> exchange) throws IOException {
        if (session == null && login instanceof Login.Token token) {
            return sendAs(token.value, method, pathAndQuery, exchange);
        }
        LoginSession current = sessionOtherThan(null);
        try {
            return sendAs(current.token(), method, pathAndQuery, exchange);
        } catch (Unauthorized ended) {
            return sendAs(sessionOtherThan(current).token(), method, pathAndQuery, exchange);
        }
    }

    /** Reads a reply up to its rows, or throws the error that it reports. */
    ReplyReader.Reply reply(HttpURLConnection http) throws IOException {
        return reply(http, new StatementControl());
    }

    ReplyReader.Reply reply(HttpURLConnection http, StatementControl control) throws IOException {
        return ReplyReader.read(body(http), this::followUp, control);
    }

    /** The response's body if it has this status. Otherwise throws the error that it reports. */
    InputStream expect(int status, HttpURLConnection http) throws IOException {
        if (http.getResponseCode() != status) {
            reply(http).result().close();
            throw new IOException(notPenstock(http));
        }
        return http.getInputStream();
    }

    /** What the daemon last said of the named session. */
    boolean inTransaction() {
        return inTransaction;
    }

    boolean hasTemporaries() {
        return hasTemporaries;
    }

    void endSession(String name) {
        LoginSession open = session;
        String token = open != null ? open.token() : login instanceof Login.Token own ? own.value : null;
        if (token != null) {
            sendOnLeaving(token, "DELETE", StatementRequest.SESSIONS_PATH + "/" + name);
        }
    }

    void logOut() {
        LoginSession open = session;
        if (open != null) {
            sendOnLeaving(open.token(), "POST", LoginSession.LOGOUT_PATH);
        }
    }

    private void sendOnLeaving(String token, String method, String path) {
        try {
            sendAs(token, method, path, http -> {
                http.setConnectTimeout(LOGOUT_TIMEOUT_MILLIS);
                http.setReadTimeout(LOGOUT_TIMEOUT_MILLIS);
                return http.getResponseCode();
            });
        } catch (IOException e) {
            // The session expires by itself.
        }
    }

    /** Sends a later request about a statement. Its errors are wrapped, so that a 401 cannot resend the statement. */
    private InputStream followUp(String method, String pathAndQuery) throws IOException {
        try {
            return send(method, pathAndQuery, this::body);
        } catch (IOException e) {
            throw new IOException(
                    "The daemon took the statement, but could not be asked how it ended. " + e.getMessage(), e);
        }
    }

    /** The current session, or a new one if that is {@code ended}. Of several racing requests, only one logs in. */
    private synchronized LoginSession sessionOtherThan(@Nullable LoginSession ended) throws IOException {
        LoginSession open = session;
        if (open == null || open.equals(ended)) {
            if (login == null) {
                throw new IOException(askForLogin("needs a login"));
            }
            byte[] request = LoginSession.request(login);
            open = sendAs(null, "POST", LoginSession.LOGIN_PATH, http -> {
                writeJson(request, http);
                return LoginSession.read(body(http), url);
            });
            session = open;
        }
        return open;
    }

    private <T> T sendAs(@Nullable String token, String method, String pathAndQuery, Exchange<T> exchange)
            throws IOException {
        HttpURLConnection http = (HttpURLConnection) URI.create(url.toString().replaceAll("/+$", "") + pathAndQuery)
                .toURL()
                .openConnection();
        if (http instanceof HttpsURLConnection https) {
            trust.applyTo(https);
        }
        http.setRequestMethod(method);
        http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", "*/*");
        if (token != null) {
            http.setRequestProperty("Authorization", "Bearer " + token);
        }
        try {
            return exchange.over(http);
        } catch (ConnectException | UnknownHostException e) {
            throw new IOException(
                    "No daemon answers at " + url + ". Start one with penstock serve, or use --data-dir.", e);
        } catch (SSLException e) {
            throw new IOException(
                    "No secure connection to " + url + " could be made (" + e.getMessage()
                            + "). If its certificate is your own, set " + TlsTrust.VARIABLE
                            + ", or the connection's ca_file, to the issuer's PEM file.",
                    e);
        } catch (SocketException e) {
            throw new IOException(
                    "The connection to " + url + " failed (" + e.getMessage() + ")."
                            + (token == null ? "" : " The statement may or may not have run."),
                    e);
        } catch (JsonProcessingException e) {
            throw new IOException(notPenstock(http), e);
        }
    }

    private InputStream body(HttpURLConnection http) throws IOException {
        if (http.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw new Unauthorized(askForLogin("refused the token"));
        }
        String transaction = http.getHeaderField(StatementRequest.IN_TRANSACTION_HEADER);
        if (transaction != null) {
            inTransaction = Boolean.parseBoolean(transaction);
            hasTemporaries = Boolean.parseBoolean(http.getHeaderField(StatementRequest.HAS_TEMPORARIES_HEADER));
        }
        InputStream body = http.getResponseCode() < HttpURLConnection.HTTP_BAD_REQUEST
                ? http.getInputStream()
                : http.getErrorStream();
        return body == null ? InputStream.nullInputStream() : body;
    }

    private String askForLogin(String problem) {
        return "The daemon at " + url + " " + problem + ". Name its config with --config, set " + AdminToken.VARIABLE
                + " to a token, or name a user with -u.";
    }

    private String notPenstock(HttpURLConnection http) throws IOException {
        return "What answers at " + url + " is not Penstock (HTTP " + http.getResponseCode() + ").";
    }
}
