package dev.penstock.store.commit;

public sealed interface CommitResult {
    record Done() implements CommitResult {}

    /** Nothing changed, and the writer's segments are gone. The work may be done again from the start. */
    record Rejected(String reason, boolean conflict) implements CommitResult {}

    /** The catalog cannot say whether it committed. Nothing was deleted; clean-up settles it later. */
    record Unknown(String reason) implements CommitResult {}
}
