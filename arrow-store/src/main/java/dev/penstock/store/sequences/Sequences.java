package dev.penstock.store.sequences;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.definitions.TableColumn.AutoIncrement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives out the values of AUTOINCREMENT columns. Each process reserves them in blocks, and hands back what is left when
 * it closes, so a crash or a second node leaves a gap but never repeats a value. Thread-safe.
 */
public final class Sequences implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sequences.class);
    private static final long BLOCK = 1_000_000;

    private final Catalog catalog;
    private final Map<Long, Reserve> reserves = new ConcurrentHashMap<>();

    public Sequences(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The first of so many values, which lie the column's step apart and are never given again. */
    public long take(TableColumn column, int count) {
        AutoIncrement rule = requireNonNull(column.autoIncrement());
        long position = reserves.computeIfAbsent(column.id(), Reserve::new).take(count);
        try {
            long last = Math.addExact(rule.start(), Math.multiplyExact(position + count - 1, rule.step()));
            return last - (count - 1) * rule.step();
        } catch (ArithmeticException e) {
            throw new StoreException("Column " + column.name() + " has used up its 64-bit AUTOINCREMENT values.", e);
        }
    }

    @Override
    public void close() {
        try {
            reserves.values().forEach(Reserve::handBack);
        } catch (StoreException e) {
            LOG.warn("AUTOINCREMENT columns will skip some values: {}", e.getMessage());
        }
    }

    /** The positions in one sequence, counted from 0, that are this process's to give. */
    private final class Reserve {
        private final long columnId;
        private long next;
        private long end;

        Reserve(long columnId) {
            this.columnId = columnId;
        }

        synchronized long take(int count) {
            if (end - next < count) {
                long size = Math.max(BLOCK, count);
                long newEnd = catalog.write(handle ->
                        handle.select("""
                                INSERT INTO sequences (column_id, reserved) VALUES (?, ?)
                                ON CONFLICT (column_id) DO UPDATE SET reserved = sequences.reserved + excluded.reserved
                                RETURNING reserved""", columnId, size).mapTo(long.class).one());
                if (newEnd - size != end) {
                    next = newEnd - size;
                }
                end = newEnd;
            }
            next += count;
            return next - count;
        }

        synchronized void handBack() {
            long reserved = end;
            end = next;
            catalog.write(handle -> handle.execute(
                    "UPDATE sequences SET reserved = ? WHERE column_id = ? AND reserved = ?",
                    next,
                    columnId,
                    reserved));
        }
    }
}
