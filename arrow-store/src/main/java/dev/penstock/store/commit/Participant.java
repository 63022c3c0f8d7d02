package dev.penstock.store.commit;

import org.jdbi.v3.core.Handle;

/** Whatever must commit together with a transaction's rows, such as the load history or a change of definitions. */
@FunctionalInterface
public interface Participant {
    /**
     * Checks that its part may still commit, and writes it. It may be run again if the database undoes a deadlock.
     *
     * @throws ConflictException to reject the whole transaction
     */
    void checkAndWrite(Handle handle);
}
