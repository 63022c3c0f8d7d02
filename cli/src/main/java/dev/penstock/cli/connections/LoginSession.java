package dev.penstock.cli.connections;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** A session on a daemon, with the JSON of the login request and response that open it. */
record LoginSession(String token, String user) {
    static final String LOGIN_PATH = "/session/v1/login-request";
    static final String LOGOUT_PATH = "/session?delete=true";

    static byte[] request(Login login) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(body)) {
            json.writeStartObject();
            json.writeObjectFieldStart("data");
            login.writeTo(json);
        }
        return body.toByteArray();
    }

    static LoginSession read(InputStream reply, URI daemon) throws IOException {
        String token = null;
        String user = "";
        String error = null;
        try (JsonParser json = new JsonFactory().createParser(reply)) {
            while (json.nextValue() != null) {
                switch (json.getParsingContext().pathAsPointer().toString()) {
                    case "/data/token" -> token = json.getValueAsString();
                    case "/data/displayUserName" -> user = json.getText();
                    case "/message" -> error = json.getValueAsString();
                    default -> {}
                }
            }
            if (token != null) {
                return new LoginSession(token, user);
            }
            throw error == null
                    ? new JsonParseException(json, "This is no reply to a login.")
                    : new IOException("The daemon at " + daemon + " refused the login. " + error);
        }
    }

    @Override
    public String toString() {
        return "Session of " + user;
    }
}
