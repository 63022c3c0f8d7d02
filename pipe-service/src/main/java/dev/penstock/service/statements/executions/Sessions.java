package dev.penstock.service.statements.executions;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.service.runtime.users.Account;
import dev.penstock.service.runtime.users.Accounts;
import dev.penstock.service.runtime.users.LoginRefusedException;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.location.PrivateFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The sessions of logged-in clients. A session ends when it has been idle too long, or its account changes.
 * Thread-safe.
 */
public final class Sessions implements AutoCloseable {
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

    private record SessionName(User user, String name) {}

    private record NamedUse(Session session, long at) {}

    private final Accounts accounts;
    private final Duration timeout;
    private final Map<String, LastUse> longestIdleFirst = new LinkedHashMap<>();

    /** This process's token prefix, by which a token from before a restart gets a clearer error than an expired one. */
    private final String ownPrefix = TOKEN_PREFIX + Long.toHexString(System.currentTimeMillis()) + "-";

    /** The sessions that requests of the SQL API name, which need no login of their own. */
    private final Map<SessionName, NamedUse> named = new LinkedHashMap<>();

    /** Ends sessions, which may write to the catalog, without holding up logins. */
    private final ScheduledExecutorService closer =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("sessions"));

    private long opened = System.currentTimeMillis();

    public Sessions(Accounts accounts, Duration timeout) {
        this.accounts = accounts;
        this.timeout = timeout;
        var unused = closer.scheduleWithFixedDelay(
                new PeriodicJob("sessions", Duration.ZERO, this::closeExpired), 10, 10, TimeUnit.SECONDS);
    }

    public static boolean isToken(String token) {
        return token.startsWith(TOKEN_PREFIX);
    }

    public Duration timeout() {
        return timeout;
    }

    /** Opens a session. A user at the limit loses the session that has been idle the longest. */
    public synchronized Open open(Account account, Namespace namespace) {
        closeExpired();
        List<Open> own = longestIdleFirst.values().stream()
                .map(LastUse::open)
                .filter(open -> open.account().user().equals(account.user()))
                .toList();
        if (own.size() >= MAX_PER_USER) {
            longestIdleFirst.remove(own.get(0).token());
            closer.execute(own.get(0).session()::close);
        }
        return use(new Open(
                ownPrefix + PrivateFiles.newSecret(), ++opened, account, new Session(account.user(), namespace)));
    }

    /** Finds a session by its token and renews it. Throws {@link LoginRefusedException} if it has ended. */
    public synchronized Open find(String token) {
        LastUse last = longestIdleFirst.get(token);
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

    public void close(Open open) {
        synchronized (this) {
            longestIdleFirst.remove(open.token());
        }
        open.session().close();
    }

    /** The user's session of that name, which is opened if there is none. A user at the limit loses the longest idle. */
    public synchronized Session named(User user, String name, Supplier<Session> opening) {
        SessionName key = new SessionName(user, name);
        NamedUse last = named.remove(key);
        if (last == null) {
            List<SessionName> own = named.keySet().stream()
                    .filter(other -> other.user().equals(user))
                    .toList();
            if (own.size() >= MAX_PER_USER) {
                closer.execute(requireNonNull(named.remove(own.get(0))).session()::close);
            }
        }
        Session session = last == null ? opening.get() : last.session();
        named.put(key, new NamedUse(session, System.nanoTime()));
        return session;
    }

    public synchronized Optional<Session> findNamed(User user, String name) {
        return Optional.ofNullable(named.get(new SessionName(user, name))).map(NamedUse::session);
    }

    public void closeNamed(User user, String name) {
        NamedUse last;
        synchronized (this) {
            last = named.remove(new SessionName(user, name));
        }
        if (last != null) {
            last.session().close();
        }
    }

    /** Ends every session. What cannot be done in a moment is left to the next start. */
    @Override
    public void close() {
        synchronized (this) {
            longestIdleFirst.values().forEach(use -> closer.execute(use.open().session()::close));
            named.values().forEach(use -> closer.execute(use.session()::close));
            longestIdleFirst.clear();
            named.clear();
        }
        closer.shutdown();
        ThreadPools.stop(closer, Duration.ofSeconds(1));
    }

    private synchronized void closeExpired() {
        List<Session> expired = new ArrayList<>();
        longestIdleFirst
                .values()
                .removeIf(use -> !isLive(use) && expired.add(use.open().session()));
        named.values().removeIf(use -> System.nanoTime() - use.at() >= timeout.toNanos() && expired.add(use.session()));
        expired.forEach(session -> closer.execute(session::close));
    }

    private Open use(Open open) {
        longestIdleFirst.remove(open.token());
        longestIdleFirst.put(open.token(), new LastUse(open, System.nanoTime()));
        return open;
    }

    private boolean isLive(LastUse use) {
        return System.nanoTime() - use.at() < timeout.toNanos()
                && accounts.isCurrent(use.open().account());
    }
}
