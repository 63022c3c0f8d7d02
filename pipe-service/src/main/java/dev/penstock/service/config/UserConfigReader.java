package dev.penstock.service.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.service.runtime.users.Account;
import dev.penstock.service.runtime.users.KeyPairs;
import dev.penstock.service.runtime.users.PasswordHash;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the entries of {@code users}. */
final class UserConfigReader {
    private static final int MIN_TOKEN_LENGTH = 16;

    /** Limited because the name, in hexadecimal, is part of the folder name of the user's stage. */
    private static final int MAX_NAME_BYTES = 100;

    private UserConfigReader() {}

    static List<Account> read(ConfigSection users) {
        List<Account> accounts = new ArrayList<>();
        for (String name : users.keys()) {
            ConfigSection entry = users.section(name)
                    .allowing("role", "password-hash", "token", "public-key")
                    .requiring("role");
            Optional<Role> role =
                    entry.parsed("role", text -> ConfigValues.choice(text, Role.class, "reader, loader or admin"));
            PasswordHash password =
                    entry.parsed("password-hash", PasswordHash::parse).orElse(null);
            String token = entry.parsed("token", UserConfigReader::token).orElse(null);
            List<RSAPublicKey> keys = entry.list("public-key", KeyPairs::parse);
            if (role.isPresent() && entry.isValid("password-hash", "token", "public-key")) {
                Account account =
                        new Account(new User(name.toUpperCase(Locale.ROOT), role.get()), password, token, keys);
                findProblem(account, accounts).ifPresentOrElse(entry::refuse, () -> accounts.add(account));
            }
        }
        return accounts;
    }

    private static Optional<String> findProblem(Account account, List<Account> others) {
        User user = account.user();
        if (account.password() == null
                && account.token() == null
                && account.keys().isEmpty()) {
            return Optional.of("A user needs a password-hash, a token or a public-key.");
        }
        if (user.name().getBytes(UTF_8).length > MAX_NAME_BYTES) {
            return Optional.of("A user's name has at most 100 bytes.");
        }
        if (user.name().equals(User.ADMIN.name()) && !user.equals(User.ADMIN)) {
            return Optional.of("The name admin is that of the daemon's own token, so its role must be admin.");
        }
        for (Account other : others) {
            if (other.user().name().equals(user.name())) {
                return Optional.of("Another user has this name, in other letters' case.");
            }
            if (account.token() != null && account.token().equals(other.token())) {
                return Optional.of("User " + other.user().name() + " has the same token.");
            }
        }
        return Optional.empty();
    }

    private static String token(String text) {
        if (!text.strip().matches("[!-~]{" + MIN_TOKEN_LENGTH + ",}")) {
            throw new IllegalArgumentException(
                    "It must have at least 16 characters, in ASCII with no blank. openssl rand -hex 32 makes one.");
        }
        return text.strip();
    }
}
