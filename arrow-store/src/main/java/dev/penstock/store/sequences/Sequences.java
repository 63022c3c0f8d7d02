package dev.penstock.store.sequences;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.definitions.TableColumn.AutoIncrement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives out the values of AUTOINCREMENT columns and of sequences. Each process reserves them in blocks, and hands back what is left when
 * it closes, so a crash or a second node leaves a gap but never repeats a value. Thread-safe.
 */
public final class Sequences implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sequences.class);
    private static final long BLOCK = 1_000_000;
    private static final long SEQUENCE_BLOCK = 100_000;

    private final Catalog catalog;
    private final Map<Long, Reserve> reserves = new ConcurrentHashMap<>();

    public Sequences(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The first of so many values, which lie the column's step apart and are never given again. */
    public long take(TableColumn column, int count) {
        AutoIncrement rule = requireNonNull(column.autoIncrement());
        if (rule.sequence() != null) {
            return take(rule.sequence(), count);
        }
        long position = reserves.computeIfAbsent(column.id(), Reserve::new).take(count, BLOCK);
        try {
            long last = Math.addExact(rule.start(), Math.multiplyExact(position + count - 1, rule.step()));
            return last - (count - 1) * rule.step();
        } catch (ArithmeticException e) {
            throw new StoreException("Column " + column.name() + " has used up its 64-bit AUTOINCREMENT values.", e);
        }
    }

    /**
     * The first of so many values of a sequence. Its counter is the distance from its start, not a number of values, so
     * that the step may change without a value being repeated.
     */
    public long take(Sequence sequence, int count) {
        long stride = Math.abs(sequence.step());
        long distance = reserves.computeIfAbsent(sequence.id(), Reserve::new)
                .take(count * stride, sequence.ordered() ? 0 : SEQUENCE_BLOCK * stride);
        return valueAt(sequence, distance + (count - 1) * stride) - (count - 1) * sequence.step();
    }

    /** The value that this node would give next. */
    public long peek(Sequence sequence) {
        long distance = reserves.computeIfAbsent(sequence.id(), Reserve::new).peek();
        return sequence.start() + Long.signum(sequence.step()) * distance;
    }

    private static long valueAt(Sequence sequence, long distance) {
        try {
            return Math.addExact(sequence.start(), Long.signum(sequence.step()) * distance);
        } catch (ArithmeticException e) {
            throw new StoreException(
                    "Sequence " + sequence.name() + " has used up its 64-bit values. Create it again.", e);
        }
    }

    @Override
    public void close() {
        try {
            reserves.values().forEach(Reserve::handBack);
        } catch (StoreException e) {
            LOG.warn("Sequences and AUTOINCREMENT columns will skip some values: {}", e.getMessage());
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

        synchronized long peek() {
            return next < end
                    ? next
                    : catalog.read(
                            handle -> handle.select("SELECT reserved FROM sequences WHERE column_id = ?", columnId)
                                    .mapTo(long.class)
                                    .findOne()
                                    .orElse(0L));
        }

        synchronized long take(long count, long block) {
            if (end - next < count) {
                long size = Math.max(block, count);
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
