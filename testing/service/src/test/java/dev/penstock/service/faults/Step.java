package dev.penstock.service.faults;

/**
 * One change to the disk or the catalog. It is known by its subject rather than by its place among all steps, since
 * the threads of a load take theirs in no set order.
 *
 * @param occurrence among the steps of this kind on this subject, from 1
 */
record Step(Kind kind, String subject, int occurrence) {
    enum Kind {
        CREATE_FOLDER,
        CREATE_FILE,
        WRITE,
        SYNC_FILE,
        SYNC_FOLDER,
        RENAME,
        DELETE,
        COMMIT,
        /** A commit that has landed tells its caller so. */
        REPLY
    }

    @Override
    public String toString() {
        return kind + " " + subject + " #" + occurrence;
    }
}
