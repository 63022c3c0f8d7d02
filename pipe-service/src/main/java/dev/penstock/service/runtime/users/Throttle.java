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
 * Slows the guessing of secrets. After a few failures, a client's address must wait before each try, and twice as long
 * each time. Many may share an address, so a secret that has worked from it before is let through.
 */
final class Throttle {
    private static final int FREE_FAILURES = 5;
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final int MAX_DOUBLINGS = 5;
    private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(15);
    private static final int MAX_REMEMBERED = 10_000;

    private record Failures(int count, long lastAt) {}

    private final SecretBox hashes = new SecretBox(PrivateFiles.newSecret());
    private final Map<String, Failures> byAddress = new LinkedHashMap<>();
    private final Map<String, Account> proven = new LinkedHashMap<>();

    /** An address has one try at a time, or it could make any number before the first had failed. */
    private final Object[] turns = Stream.generate(Object::new).limit(64).toArray();

    /**
     * Gives what the check gives, or throws what it throws.
     *
     * @param stillValid whether an account that the secret once proved is still as it was
     */
    Account attempt(String address, String secret, Predicate<Account> stillValid, Supplier<Account> check) {
        String key = hashes.fingerprint(address + "\0" + secret);
        Account known = provenBy(key);
        if (known != null && stillValid.test(known)) {
            return known;
        }
        synchronized (turns[Math.floorMod(address.hashCode(), turns.length)]) {
            requireNoWait(address);
            try {
                Account account = check.get();
                remember(proven, key, account);
                return account;
            } catch (LoginRefused wrong) {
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
                throw new LoginRefused(
                        "390102",
                        "Too many logins from this address have failed. Try again in " + seconds + " s.",
                        Duration.ofSeconds(seconds));
            }
        }
    }

    private synchronized @Nullable Account provenBy(String key) {
        return proven.get(key);
    }

    private synchronized Failures failuresOf(String address) {
        Failures failures = byAddress.get(address);
        return failures == null || System.nanoTime() - failures.lastAt() > FORGIVEN_AFTER.toNanos()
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
