package dev.penstock.service.runtime.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords, tokens and signatures against the config's users. Each check throws {@link LoginRefusedException}.
 * Thread-safe.
 */
public final class Accounts {
    private final Account builtIn;
    private final LoginThrottle throttle = new LoginThrottle();
    private volatile Map<String, Account> byName = Map.of();

    public Accounts(String adminToken, List<Account> accounts) {
        this.builtIn = new Account(User.ADMIN, null, adminToken, List.of());
        replace(accounts);
    }

    public void replace(List<Account> accounts) {
        byName = accounts.stream()
                .collect(Collectors.toMap(account -> account.user().name(), account -> account));
    }

    /** False once the account has been changed in any way, or removed. */
    public boolean isCurrent(Account account) {
        return account.equals(builtIn)
                || account.equals(byName.get(account.user().name()));
    }

    /** Authenticates by a user's token, the daemon's admin token, or a key-pair JWT. */
    public Account byToken(String token, String address) {
        if (KeyPairs.isJwt(token)) {
            return byJwt(token, address);
        }
        return throttle.attempt(
                address,
                token,
                this::isCurrent,
                () -> withToken(token).orElseThrow(() -> new LoginRefusedException("390303", "The token is wrong.")));
    }

    /** Authenticates by password. As in Snowflake, a user's token also works as their password. */
    public Account byPassword(String name, String password, String address) {
        String user = name.toUpperCase(Locale.ROOT);
        return throttle.attempt(
                address,
                user + "\0" + password,
                this::isCurrent,
                () -> withToken(password)
                        .filter(account -> account.user().name().equals(user))
                        .or(() -> withPassword(byName.get(user), password))
                        .orElseThrow(() ->
                                new LoginRefusedException("390100", "Incorrect username or password was specified.")));
    }

    /** A signature cannot be guessed, so only failed JWTs go through the throttle. */
    private Account byJwt(String token, String address) {
        try {
            return KeyPairs.signer(token, byName);
        } catch (LoginRefusedException refused) {
            return throttle.attempt(address, token, account -> false, () -> {
                throw refused;
            });
        }
    }

    private Optional<Account> withToken(String offered) {
        return Stream.concat(Stream.of(builtIn), byName.values().stream())
                .filter(account -> account.token() != null
                        && !offered.isEmpty()
                        && MessageDigest.isEqual(
                                offered.getBytes(UTF_8), account.token().getBytes(UTF_8)))
                .findFirst();
    }

    /** Hashes the password even for an unknown user, so that timing does not reveal which users exist. */
    private static Optional<Account> withPassword(@Nullable Account account, String password) {
        PasswordHash hash =
                account == null || account.password() == null ? PasswordHash.UNMATCHABLE : account.password();
        return hash.matches(password) ? Optional.ofNullable(account) : Optional.empty();
    }
}
