package dev.penstock.service.server;

import dev.penstock.service.secrets.AdminToken;
import dev.penstock.service.wire.ReplyWriter;
import dev.penstock.sql.tree.SqlException;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks for the token on every path but the few that show no data, so a new endpoint is closed until it is listed. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
final class LoginFilter {
    private static final Set<String> OPEN_PATHS =
            Set.of(ProbeController.METRICS, ProbeController.LIVENESS, ProbeController.READINESS);
    private static final String SCHEME = "Bearer ";

    private final AdminToken token;

    LoginFilter(Backend backend) {
        this.token = backend.token();
    }

    @RequestFilter
    @PreMatching
    @Nullable
    HttpResponse<byte[]> check(HttpRequest<?> request) {
        String login = request.getHeaders().getAuthorization().orElse("");
        if (OPEN_PATHS.contains(request.getPath())
                || (login.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                        && token.matches(login.substring(SCHEME.length()).strip()))) {
            return null;
        }
        String message = (login.isEmpty() ? "A login is needed." : "The token is wrong.")
                + " Send 'Authorization: Bearer' with the daemon's " + AdminToken.VARIABLE
                + ", or else with the content of admin.token in its data folder.";
        return HttpResponse.<byte[]>unauthorized()
                .header(HttpHeaders.WWW_AUTHENTICATE, SCHEME.strip())
                .contentType(MediaType.APPLICATION_JSON_TYPE)
                .body(ReplyWriter.failure(new SqlException("390303", "28000", message, null)));
    }
}
