package dev.penstock.store.tables;

import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import java.util.Map;

/** What a table has loaded of some files, and what keeps others out of it, at one moment and by location. */
public record FileRecords(Map<String, LoadedFile> loaded, Map<String, SetAside> setAside) {}
