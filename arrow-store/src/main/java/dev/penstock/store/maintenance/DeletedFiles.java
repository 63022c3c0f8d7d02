package dev.penstock.store.maintenance;

/** Files that were deleted from the warehouse. */
public record DeletedFiles(long files, long bytes) {
    static final DeletedFiles NOTHING = new DeletedFiles(0, 0);

    DeletedFiles plusFile(long size) {
        return new DeletedFiles(files + 1, bytes + size);
    }
}
