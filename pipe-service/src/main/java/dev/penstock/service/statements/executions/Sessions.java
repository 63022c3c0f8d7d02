package dev.penstock.service.statements.executions;

import dev.penstock.service.runtime.users.Account;
import dev.penstock.service.runtime.users.Accounts;
import dev.penstock.service.runtime.users.LoginRefusedException;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.location.PrivateFiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The sessions of logged-in clients. A session ends when it has been idle too long, or its account changes.
 * Thread-safe.
 */
public final class Sessions {
    private static final String TOKEN_PREFIX = "penstock-session-";
    private static final int MAX_PER_USER = 1000;

    /** An open session. Its token authenticates the client's later requests. */
    public record Open(String token, long number, Account account, Session session) {
        @Override
        public String toString() {
            return "Session " + number + " of " + account.user();
        }
    }

    private record LastUse(Open open, long at) {}

    private final Accounts accounts;
    private final Duration timeout;
    private final Map<String, LastUse> longestIdleFirst = new LinkedHashMap<>();

    /** This process's token prefix, by which a token from before a restart gets a clearer error than an expired one. */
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

    /** Opens a session. A user at the limit loses the session that has been idle the longest. */
    public synchronized Open open(Account account, Namespace namespace) {
        longestIdleFirst.values().removeIf(use -> !isLive(use));
        List<Open> own = longestIdleFirst.values().stream()
                .map(LastUse::open)
                .filter(open -> open.account().user().equals(account.user()))
                .toList();
        if (own.size() >= MAX_PER_USER) {
            close(own.get(0));
        }
        return use(new Open(
                ownPrefix + PrivateFiles.newSecret(), ++opened, account, new Session(account.user(), namespace)));
    }

    /** Finds a session by its token and renews it. Throws {@link LoginRefusedException} if it has ended. */
    public synchronized Open find(String token) {
        LastUse last = longestIdleFirst.remove(token);
        if (last == null || !isLive(last)) {
            throw new LoginRefusedException(
                    "390114",
                    isToken(token) && !token.startsWith(ownPrefix)
                            ? "Penstock has restarted since this login, or another node of its cluster has answered. Log in again."
                            : "The session has ended. Log in again.");
        }
        return use(last.open());
    }

    /** Finds a session by its number, for a caller who is authenticated in another way, such as by a signed ticket. */
    public synchronized Open find(long number) {
        return find(longestIdleFirst.values().stream()
                .map(LastUse::open)
                .filter(open -> open.number() == number)
                .map(Open::token)
                .findFirst()
                .orElse(""));
    }

    public synchronized void close(Open open) {
        longestIdleFirst.remove(open.token());
    }

    private Open use(Open open) {
        longestIdleFirst.put(open.token(), new LastUse(open, System.nanoTime()));
        return open;
    }

    private boolean isLive(LastUse use) {
        return System.nanoTime() - use.at() < timeout.toNanos()
                && accounts.isCurrent(use.open().account());
    }
}
