package dev.penstock.store.transactions;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.versions.RowOrigins;
import dev.penstock.store.versions.TableSegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a query sees the store: as it is committed, or from inside a transaction. */
public interface TableReader {
    /** The segments of a query's sources, all as of one moment. They stay readable until this is closed. */
    record Reading(Map<TableSource, List<TableSegment>> segments, RowOrigins origins, Runnable release)
            implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    Definitions definitions();

    /** Empty if a source's definition has changed since the query was translated. */
    Optional<Reading> read(List<TableSource> sources);
}
