package dev.penstock.cli.connections;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** What proves to a daemon who the user is. These are no records, so that no secret shows in a toString. */
public sealed interface Login permits Login.Token, Login.Password, KeyLogin {
    /** Writes its fields of a login request. */
    void writeTo(JsonGenerator json) throws IOException;

    /** The daemon's token or a user's. It is good by itself, with no session. */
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
