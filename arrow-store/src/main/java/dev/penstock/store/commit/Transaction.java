package dev.penstock.store.commit;

import dev.penstock.store.versions.TableChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes to tables, and all else that must take effect with them, as a whole or not at all.
 *
 * @param participants run first, in order
 * @param queryId the statement that the transaction is for, if any
 */
public record Transaction(
        List<TableChange> changes,
        List<Participant> participants,
        @Nullable String queryId) {}
