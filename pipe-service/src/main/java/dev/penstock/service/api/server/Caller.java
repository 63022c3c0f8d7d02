package dev.penstock.service.api.server;

import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.executions.Sessions;
import io.micronaut.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request, as {@link LoginFilter} has found.
 *
 * @param login null if the request carries a token or a JWT in place of a session's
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
