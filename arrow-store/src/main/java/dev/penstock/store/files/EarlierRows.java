package dev.penstock.store.files;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.versions.DeletedRowCounts;
import dev.penstock.store.versions.LoadRanges;
import dev.penstock.store.versions.TableVersion;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Tells what has become of the rows that a file gave a table, which decides whether a load may replace them. */
public record EarlierRows(Catalog catalog) {
    /** Whether every row of the loaded content is still in the table as it was loaded. */
    public boolean areUntouched(Table table, LoadedFile file) {
        return catalog.read(handle -> areUntouched(handle, table, file));
    }

    /** Whether the last row of a load is still in the table as it was loaded. */
    public boolean isLastRowUntouched(Table table, long loadId) {
        return catalog.read(handle -> LoadRanges.findLastRow(handle, table, loadId)
                .filter(row -> !row.updated())
                .isPresent());
    }

    /**
     * Whether the table may hold the file's rows without knowing them as such. That is so if it was emptied or replaced
     * since they were loaded, and then filled by a query, as in {@code CREATE OR REPLACE TABLE t AS SELECT * FROM t}.
     */
    public boolean mayBeUntraceable(Table table, LoadedFile file) {
        return file.progress().records() > 0
                && catalog.read(handle -> TableVersion.of(handle, table.id()).hasInsertedRows()
                        && (!file.isHeldBy(table)
                                || LoadRanges.startBeforeAllRows(handle, table, LoadedFiles.loadsOf(handle, file))));
    }

    /** How many rows of the loaded content DELETE has removed. */
    public long deleted(LoadedFile file) {
        return catalog.read(handle -> DeletedRowCounts.total(handle, LoadedFiles.loadsOf(handle, file)));
    }

    static boolean areUntouched(Handle handle, Table table, LoadedFile file) {
        List<Long> loads = LoadedFiles.loadsOf(handle, file);
        return file.isHeldBy(table)
                && DeletedRowCounts.total(handle, loads) == 0
                && LoadRanges.find(handle, table, loads).stream().noneMatch(LoadRanges.LoadedRows::updated);
    }
}
