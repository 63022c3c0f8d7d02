package dev.penstock.service.runtime.users;

import java.security.interfaces.RSAPublicKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user from the config, with the credentials that they may log in with. */
public record Account(
        User user,
        @Nullable PasswordHash password,
        @Nullable String token,
        List<RSAPublicKey> keys) {
    @Override
    public String toString() {
        return "Account of " + user;
    }
}
