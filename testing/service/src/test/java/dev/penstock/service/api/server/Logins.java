package dev.penstock.service.api.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.service.fixture.Penstock;
import dev.penstock.service.fixture.Reply;
import dev.penstock.service.runtime.users.Role;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Locale;

/** A user of each role, and requests in their names. */
record Logins(Penstock penstock) {
    static final String USERS = """
            users:
              rita: {role: reader, token: token-of-the-reader}
              lou: {role: loader, token: token-of-the-loader}
              ada: {role: admin, token: token-of-the-admin}
            """;

    static String tokenOf(Role role) {
        return "token-of-the-" + role.name().toLowerCase(Locale.ROOT);
    }

    HttpRequest.Builder request(String token, String path) throws IOException {
        return penstock.request(path).header("Authorization", "Bearer " + token);
    }

    Reply sql(Role role, String statement) throws IOException {
        return sql(tokenOf(role), statement);
    }

    Reply sql(String token, String statement) throws IOException {
        return penstock.send(request(token, "/api/v2/statements")
                .POST(BodyPublishers.ofString("{\"statement\": " + new TextNode(statement) + "}")));
    }

    Reply upload(Role role, String location, String content) throws IOException {
        return penstock.send(request(tokenOf(role), "/api/v2/stage-files/content?location=" + location)
                .PUT(BodyPublishers.ofString(content)));
    }

    JsonNode logIn(String name, String password) throws IOException {
        return penstock.send(penstock.request("/session/v1/login-request")
                        .POST(BodyPublishers.ofString("{\"data\": {\"LOGIN_NAME\": \"%s\", \"PASSWORD\": \"%s\"}}"
                                .formatted(name, password))))
                .json();
    }
}
