package dev.penstock.store.leases;

import dev.penstock.store.catalog.ConflictException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * The open exclusive leases of all tables, up to one that waits for its turn. Later ones are left out, so that of the
 * transactions in a deadlock only the one that asked last finds it, and gives way.
 */
record TurnQueue(Turn waiting, List<Turn> turns) {
    /** {@code transaction} is the id of the first turn that the lease's transaction took. */
    record Turn(long id, long generation, long transaction) {}

    static TurnQueue upTo(Handle handle, Lease lease) {
        List<Turn> turns = handle.select(
                        "SELECT id, generation, coalesce(first_turn, id) FROM leases WHERE state <> 'COMMITTED' AND state = 'OPEN' AND purpose = 'EXCLUSIVE' AND id <= ?",
                        lease.id())
                .map((row, context) -> new Turn(row.getLong(1), row.getLong(2), row.getLong(3)))
                .list();
        return new TurnQueue(
                turns.stream()
                        .filter(turn -> turn.id() == lease.id())
                        .findFirst()
                        .orElseThrow(() ->
                                new ConflictException("The statement waited so long that its lease was revoked.")),
                turns);
    }

    boolean mustWait() {
        Set<Long> awaited = new HashSet<>();
        addAwaitedBy(waiting, awaited);
        ConflictException.require(
                !awaited.contains(waiting.transaction()),
                "Two transactions each waited for a table that the other is changing. Change tables in the same order in both.");
        return !awaited.isEmpty();
    }

    private void addAwaitedBy(Turn turn, Set<Long> awaited) {
        for (Turn earlier : turns) {
            if (earlier.generation() == turn.generation()
                    && earlier.id() < turn.id()
                    && awaited.add(earlier.transaction())) {
                turns.stream()
                        .filter(other -> other.transaction() == earlier.transaction())
                        .forEach(other -> addAwaitedBy(other, awaited));
            }
        }
    }
}
