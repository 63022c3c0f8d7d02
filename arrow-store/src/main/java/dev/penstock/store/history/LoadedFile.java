package dev.penstock.store.history;

/** The content of a file that was last loaded into a table of some name, and into which generation of it. */
public record LoadedFile(long loadId, long generation, FileVersion version) {}
