package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.LoadError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of VACUUM that erases row values from the catalog: rejected rows, error texts, and SQLite's free space. */
final class CatalogEraser {
    private static final String ERASED = "The text of this error was erased by VACUUM.";
    private static final int LOADS_PER_WRITE = 50;

    record Counts(long rejectedRows, long errors) {}

    private final Catalog catalog;

    CatalogEraser(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * Deletes the kept rejected rows, and the text of each error that came from reading a file. The whole text goes,
     * since a parser may repeat its input anywhere in it.
     */
    Counts eraseErrors(@Nullable QualifiedName table) {
        long rejectedRows = 0;
        long errors = 0;
        for (List<Long> ids = withErrors(table, 0); !ids.isEmpty(); ids = withErrors(table, ids.get(ids.size() - 1))) {
            rejectedRows += erase(ids);
            errors += ids.size();
        }
        return new Counts(rejectedRows, errors);
    }

    /** SQLite leaves deleted bytes in free pages, in gaps within pages and in its log, until it rebuilds its file. */
    void eraseFreedSpace() {
        if (catalog.dialect() != Dialect.SQLITE) {
            return;
        }
        boolean blocked = catalog.alone(handle -> {
            handle.execute("VACUUM");
            return handle.select("PRAGMA wal_checkpoint(TRUNCATE)")
                    .mapTo(boolean.class)
                    .one();
        });
        if (blocked) {
            throw new StoreException("A long read of the catalog, such as a backup, keeps erased values in its log."
                    + " Run VACUUM again when that has ended.");
        }
    }

    private List<Long> withErrors(@Nullable QualifiedName table, long afterId) {
        return catalog.read(handle -> handle.createQuery("SELECT id FROM loads WHERE "
                        + (table == null ? ":table = ''" : "table_name = :table")
                        + " AND id > :after AND error <> :erased AND error_code <> :access"
                        + " AND status IN ('LOADED', 'PARTIALLY_LOADED', 'LOAD_FAILED') ORDER BY id LIMIT :limit")
                .bind("table", Objects.toString(table, ""))
                .bind("after", afterId)
                .bind("erased", ERASED)
                .bind("access", LoadError.ofAccess("").code())
                .bind("limit", LOADS_PER_WRITE)
                .mapTo(long.class)
                .list());
    }

    private int erase(List<Long> loadIds) {
        return catalog.write(handle -> {
            handle.createUpdate("UPDATE loads SET error = :erased WHERE id IN (<ids>)")
                    .bind("erased", ERASED)
                    .bindList("ids", loadIds)
                    .execute();
            return handle.createUpdate("DELETE FROM rejected_rows WHERE load_id IN (<ids>)")
                    .bindList("ids", loadIds)
                    .execute();
        });
    }
}
