package dev.penstock.store.history;

/**
 * Identifies one content of a file. Equal ETags mean equal content; otherwise size and checksum decide.
 *
 * @param checksum 0 if the file was not read to its end
 */
public record FileVersion(long size, long checksum, String etag) {}
