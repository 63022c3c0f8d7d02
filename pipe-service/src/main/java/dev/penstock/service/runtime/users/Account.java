package dev.penstock.service.runtime.users;

import java.security.interfaces.RSAPublicKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user of the config, and the ways in which they may log in. */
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
