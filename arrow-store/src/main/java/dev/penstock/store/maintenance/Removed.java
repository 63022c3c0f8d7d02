package dev.penstock.store.maintenance;

/** Files that were deleted from the warehouse. */
public record Removed(long files, long bytes) {
    static final Removed NOTHING = new Removed(0, 0);

    Removed plusFile(long size) {
        return new Removed(files + 1, bytes + size);
    }
}
