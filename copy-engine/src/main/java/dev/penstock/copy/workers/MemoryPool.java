package dev.penstock.copy.workers;

import dev.penstock.copy.workers.MemoryBudget.Use;
import dev.penstock.objectstore.access.Location;
import dev.penstock.store.cancellation.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One share of the {@link MemoryBudget}, granted first come, first served. Thread-safe.
 *
 * <p>Readers whose store is slow may keep a quarter of it, the <em>slow lane</em>, while others wait. Those beyond that
 * are evicted: they give up their memory and start again inside the lane. So a slow store delays others for about a
 * second, and its own files still load, a few at a time.
 */
final class MemoryPool {
    private static final long REVIEW_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Use use;
    private final long capacity;
    private final long slowLaneBytes;
    private final ReentrantLock lock = new ReentrantLock();

    // Both are in order of arrival.
    private final Set<Request> waiting = new LinkedHashSet<>();
    private final Set<Request> granted = new LinkedHashSet<>();

    private long reserved;
    private long lastReview = System.nanoTime();

    MemoryPool(Use use, long capacity) {
        this.use = use;
        this.capacity = capacity;
        this.slowLaneBytes = capacity / 4;
    }

    /** Waits for the memory. A request for more than the pool has waits until it can run alone. */
    Reservation reserve(MemoryAccount account, long bytes) {
        Request request = new Request(account, bytes);
        lock.lock();
        try {
            waiting.add(request);
            grantWaiting();
            while (!granted.contains(request)) {
                Cancellation.check();
                var unused = request.turn.awaitNanos(REVIEW_INTERVAL_NANOS);
                reviewIfDue();
            }
            return request;
        } catch (InterruptedException | CancellationException e) {
            request.close();
            throw Cancellation.interrupted();
        } finally {
            lock.unlock();
        }
    }

    /** Gives the memory only if that takes no wait, and puts it ahead of nobody. */
    @Nullable
    Reservation tryReserve(MemoryAccount account, long bytes) {
        Request request = new Request(account, bytes);
        lock.lock();
        try {
            waiting.add(request);
            grantWaiting();
            return waiting.remove(request) ? null : request;
        } finally {
            lock.unlock();
        }
    }

    boolean isShort() {
        return locked(() -> waiting.stream().anyMatch(request -> !request.account.isInSlowLane()));
    }

    long capacity() {
        return capacity;
    }

    long reservedBytes() {
        return locked(() -> reserved);
    }

    private void grantWaiting() {
        boolean blocked = false;
        for (Request request : inOrderOfService()) {
            if (isNestedScan(request)) {
                grant(request);
            } else if (!blocked && isWithinItsShare(request)) {
                // A large request is not overtaken, or a stream of small ones could keep it waiting for ever.
                blocked = !fits(request);
                if (!blocked) {
                    grant(request);
                }
            }
        }
    }

    /** Readers of a store that is slow at present come last, since each would hold its memory until it is evicted. */
    private List<Request> inOrderOfService() {
        List<Request> order = new ArrayList<>(waiting);
        if (order.size() > 1) {
            Set<@Nullable Location> slowStores = new HashSet<>();
            granted.stream()
                    .filter(held -> held.account.isSlow())
                    .forEach(held -> slowStores.add(held.account.store()));
            order.sort(Comparator.comparing(request -> slowStores.contains(request.account.store())));
        }
        return order;
    }

    /** A query may read several files at once, and to make it wait while it holds memory could deadlock. */
    private boolean isNestedScan(Request request) {
        return use == Use.SCAN && heldByClientOf(request) > 0;
    }

    private boolean isWithinItsShare(Request request) {
        if (request.account.isInSlowLane()) {
            long inLane = held(account -> account.isInSlowLane());
            return inLane == 0 || inLane + request.bytes <= slowLaneBytes;
        }
        // Large files hold their memory for long, so a client that has some leaves a quarter for those that have none.
        return use != Use.FILE || reserved + request.bytes <= capacity - capacity / 4 || heldByClientOf(request) == 0;
    }

    /** Rather than have a request wait for slow readers alone, the pool is overdrawn by what they hold. */
    private boolean fits(Request request) {
        return reserved + request.bytes <= capacity
                || (use != Use.READ_AHEAD && reserved <= capacity && held(account -> !account.isSlow()) == 0);
    }

    private void grant(Request request) {
        waiting.remove(request);
        granted.add(request);
        reserved += request.bytes;
        request.turn.signal();
    }

    private void reviewIfDue() {
        if (System.nanoTime() - lastReview >= REVIEW_INTERVAL_NANOS) {
            lastReview = System.nanoTime();
            if (waiting.stream().anyMatch(request -> !request.account.isSlow())) {
                evictBeyondSlowLane();
            }
            grantWaiting();
        }
    }

    /** The oldest keep their place, since they have the most work to lose. */
    private void evictBeyondSlowLane() {
        long inLane = held(account -> account.isInSlowLane());
        Set<MemoryAccount> slow = new LinkedHashSet<>();
        granted.stream()
                .map(request -> request.account)
                .filter(account -> account.isSlow() && !account.isInSlowLane())
                .forEach(slow::add);
        for (MemoryAccount account : slow) {
            long bytes = held(account::equals);
            if (inLane == 0 || inLane + bytes <= slowLaneBytes) {
                inLane += bytes;
            } else {
                account.evict();
            }
        }
    }

    private long heldByClientOf(Request request) {
        return held(account -> account.client().equals(request.account.client()));
    }

    private long held(Predicate<MemoryAccount> by) {
        long bytes = 0;
        for (Request request : granted) {
            bytes += by.test(request.account) ? request.bytes : 0;
        }
        return bytes;
    }

    private <T> T locked(Supplier<T> read) {
        lock.lock();
        try {
            return read.get();
        } finally {
            lock.unlock();
        }
    }

    private final class Request implements Reservation {
        final MemoryAccount account;
        final long bytes;
        final Condition turn = lock.newCondition();

        Request(MemoryAccount account, long bytes) {
            this.account = account;
            this.bytes = Math.max(1, Math.min(bytes, capacity));
        }

        @Override
        public void close() {
            lock.lock();
            try {
                waiting.remove(this);
                reserved -= granted.remove(this) ? bytes : 0;
                grantWaiting();
            } finally {
                lock.unlock();
            }
        }
    }
}
