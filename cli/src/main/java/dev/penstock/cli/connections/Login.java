package dev.penstock.cli.connections;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** The credentials for a daemon. The implementations are not records, so that toString cannot reveal a secret. */
public sealed interface Login permits Login.Token, Login.Password, KeyLogin {
    /** Writes the credentials as fields of a login request. */
    void writeTo(JsonGenerator json) throws IOException;

    /** The admin token or a user's token. It can be sent as a bearer token without logging in. */
    final class Token implements Login {
        final String value;

        public Token(String value) {
            this.value = value;
        }

        @Override
        public void writeTo(JsonGenerator json) throws IOException {
            json.writeStringField("TOKEN", value);
        }
    }

    final class Password implements Login {
        private final String user;
        private final String password;

        public Password(String user, String password) {
            this.user = user;
            this.password = password;
        }

        @Override
        public void writeTo(JsonGenerator json) throws IOException {
            json.writeStringField("LOGIN_NAME", user);
            json.writeStringField("PASSWORD", password);
        }
    }
}
