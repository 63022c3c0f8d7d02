package dev.penstock.service.api.server;

import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.executions.Sessions;
import io.micronaut.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * The authenticated sender of a request, as {@link LoginFilter} identified them.
 *
 * @param login the sender's session, or null if the request carries a user's token or a JWT instead
 */
record Caller(User user, Sessions.@Nullable Open login) {
    static final String ATTRIBUTE = Caller.class.getName();

    static Caller of(HttpRequest<?> request) {
        return request.getAttribute(ATTRIBUTE, Caller.class).orElseThrow();
    }

    static String addressOf(HttpRequest<?> request) {
        return request.getRemoteAddress().getAddress().getHostAddress();
    }
}
