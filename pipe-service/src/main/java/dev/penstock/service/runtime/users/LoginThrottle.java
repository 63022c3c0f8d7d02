package dev.penstock.service.runtime.users;

import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.store.location.PrivateFiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Slows down the guessing of passwords and tokens. After a few failures, a client address must wait before each
 * attempt, twice as long each time. Many clients may share an address, so a secret that has already worked from it
 * skips the wait.
 */
final class LoginThrottle {
    private static final int FREE_FAILURES = 5;
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final int MAX_DOUBLINGS = 5;
    private static final Duration FAILURES_EXPIRE_AFTER = Duration.ofMinutes(15);
    private static final int MAX_REMEMBERED = 10_000;

    private record Failures(int count, long lastAt) {}

    private final SecretBox hashes = new SecretBox(PrivateFiles.newSecret());
    private final Map<String, Failures> byAddress = new LinkedHashMap<>();
    private final Map<String, Account> authenticated = new LinkedHashMap<>();

    /**
     * Striped locks that allow one attempt at a time for an address. Otherwise it could start many before the first had
     * failed.
     */
    private final Object[] locks = Stream.generate(Object::new).limit(64).toArray();

    /**
     * Runs the check, unless the address must wait, and counts its failure.
     *
     * @param stillValid whether an account that this secret authenticated earlier is unchanged
     */
    Account attempt(String address, String secret, Predicate<Account> stillValid, Supplier<Account> check) {
        String key = hashes.fingerprint(address + "\0" + secret);
        Account known = authenticatedBy(key);
        if (known != null && stillValid.test(known)) {
            return known;
        }
        synchronized (locks[Math.floorMod(address.hashCode(), locks.length)]) {
            requireNoWait(address);
            try {
                Account account = check.get();
                remember(authenticated, key, account);
                return account;
            } catch (LoginRefusedException wrong) {
                remember(byAddress, address, new Failures(failuresOf(address).count() + 1, System.nanoTime()));
                throw wrong;
            }
        }
    }

    private void requireNoWait(String address) {
        Failures failures = failuresOf(address);
        if (failures.count() >= FREE_FAILURES) {
            Duration wait = FIRST_WAIT
                    .multipliedBy(1L << Math.min(failures.count() - FREE_FAILURES, MAX_DOUBLINGS))
                    .minusNanos(System.nanoTime() - failures.lastAt());
            if (!wait.isNegative()) {
                long seconds = wait.toSeconds() + 1;
                throw new LoginRefusedException(
                        "390102",
                        "Too many logins from this address have failed. Try again in " + seconds + " s.",
                        Duration.ofSeconds(seconds));
            }
        }
    }

    private synchronized @Nullable Account authenticatedBy(String key) {
        return authenticated.get(key);
    }

    private synchronized Failures failuresOf(String address) {
        Failures failures = byAddress.get(address);
        return failures == null || System.nanoTime() - failures.lastAt() > FAILURES_EXPIRE_AFTER.toNanos()
                ? new Failures(0, 0)
                : failures;
    }

    private synchronized <T> void remember(Map<String, T> oldestFirst, String key, T value) {
        oldestFirst.remove(key);
        oldestFirst.put(key, value);
        if (oldestFirst.size() > MAX_REMEMBERED) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
    }
}
