package dev.penstock.copy.workers;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A pool of large reusable objects, most recently used first. No budget counts them, so they are held weakly and go
 * with the next garbage collection. Thread-safe.
 */
public final class ObjectPool<T> {
    private final int capacity;
    private final Deque<WeakReference<T>> newestFirst = new ArrayDeque<>();

    public ObjectPool(int capacity) {
        this.capacity = capacity;
    }

    public synchronized Optional<T> take(Predicate<T> suits) {
        for (Iterator<WeakReference<T>> spares = newestFirst.iterator(); spares.hasNext(); ) {
            T spare = spares.next().get();
            if (spare == null) {
                spares.remove();
            } else if (suits.test(spare)) {
                spares.remove();
                return Optional.of(spare);
            }
        }
        return Optional.empty();
    }

    public synchronized void put(T spare) {
        newestFirst.addFirst(new WeakReference<>(spare));
        if (newestFirst.size() > capacity) {
            newestFirst.removeLast();
        }
    }
}
