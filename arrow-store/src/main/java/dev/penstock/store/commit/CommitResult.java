package dev.penstock.store.commit;

import dev.penstock.store.catalog.StoreException;

/** The three outcomes of a commit: done, rejected, or unknown. */
public sealed interface CommitResult {
    record Done() implements CommitResult {}

    /** Nothing changed, and the writer's segments are gone. The work may be done again from the start. */
    record Rejected(String reason, boolean conflict) implements CommitResult {}

    /** The catalog cannot say whether it committed. Nothing was deleted; clean-up settles it later. */
    record Unknown(String reason) implements CommitResult {}

    /**
     * Interprets the result for a statement. Returns true if it is done, and false if it lost a race and should try
     * again.
     *
     * @param undone what was not done, as in "Nothing was loaded"
     * @throws StoreException if it failed, or lost its last try
     */
    default boolean endsStatement(String undone, boolean lastTry) {
        if (this instanceof Unknown unknown) {
            throw new StoreException("It is not known whether anything was " + undone
                    + ". Look before you run the statement again. " + unknown.reason());
        }
        if (this instanceof Rejected rejected && (!rejected.conflict() || lastTry)) {
            throw new StoreException("Nothing was " + undone + ". " + rejected.reason());
        }
        return this instanceof Done;
    }
}
