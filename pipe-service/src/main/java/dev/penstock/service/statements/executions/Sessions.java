package dev.penstock.service.statements.executions;

import dev.penstock.service.runtime.users.Account;
import dev.penstock.service.runtime.users.Accounts;
import dev.penstock.service.runtime.users.LoginRefused;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.location.PrivateFiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sessions of those who have logged in. One ends when it has been idle too long, or its account changes. Thread-safe. */
public final class Sessions {
    private static final String TOKEN_PREFIX = "penstock-session-";
    private static final int MAX_PER_USER = 1000;

    /** The token stands for the login from then on. */
    public record Open(String token, long number, Account account, Session session) {
        @Override
        public String toString() {
            return "Session " + number + " of " + account.user();
        }
    }

    private record Use(Open open, long at) {}

    private final Accounts accounts;
    private final Duration timeout;
    private final Map<String, Use> longestIdleFirst = new LinkedHashMap<>();

    /** Starts each token, so that one from before a restart can be told from one whose session has ended. */
    private final String ownPrefix = TOKEN_PREFIX + Long.toHexString(System.currentTimeMillis()) + "-";

    private long opened = System.currentTimeMillis();

    public Sessions(Accounts accounts, Duration timeout) {
        this.accounts = accounts;
        this.timeout = timeout;
    }

    public static boolean isToken(String token) {
        return token.startsWith(TOKEN_PREFIX);
    }

    public Duration timeout() {
        return timeout;
    }

    /** A user who has too many loses the one that has been idle the longest. */
    public synchronized Open open(Account account, Namespace namespace) {
        longestIdleFirst.values().removeIf(use -> !stands(use));
        List<Open> own = longestIdleFirst.values().stream()
                .map(Use::open)
                .filter(open -> open.account().user().equals(account.user()))
                .toList();
        if (own.size() >= MAX_PER_USER) {
            close(own.get(0));
        }
        return use(new Open(
                ownPrefix + PrivateFiles.newSecret(), ++opened, account, new Session(account.user(), namespace)));
    }

    /** Throws {@link LoginRefused} if the session has ended. */
    public synchronized Open find(String token) {
        Use last = longestIdleFirst.remove(token);
        if (last == null || !stands(last)) {
            throw new LoginRefused(
                    "390114",
                    isToken(token) && !token.startsWith(ownPrefix)
                            ? "Penstock has restarted since this login, or another node of its cluster has answered. Log in again."
                            : "The session has ended. Log in again.");
        }
        return use(last.open());
    }

    /** The same, for a caller who has proved in another way that they act for the session. */
    public synchronized Open find(long number) {
        return find(longestIdleFirst.values().stream()
                .map(Use::open)
                .filter(open -> open.number() == number)
                .map(Open::token)
                .findFirst()
                .orElse(""));
    }

    public synchronized void close(Open open) {
        longestIdleFirst.remove(open.token());
    }

    private Open use(Open open) {
        longestIdleFirst.put(open.token(), new Use(open, System.nanoTime()));
        return open;
    }

    private boolean stands(Use use) {
        return System.nanoTime() - use.at() < timeout.toNanos()
                && accounts.isCurrent(use.open().account());
    }
}
