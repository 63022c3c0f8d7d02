package dev.penstock.store.transactions;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.streams.StreamRows;

/** Which rows of a table one scan of a query reads. */
public sealed interface TableSource {
    Table table();

    /** The rows as the reader sees them: the latest, or those of its transaction. */
    record Current(Table table) implements TableSource {}

    record AtVersion(Table table, long version) implements TableSource {}

    record OfStream(Table table, Stream stream, StreamRows.Part part) implements TableSource {}

    /** Whether the table, and the stream if there is one, still have these definitions. */
    default boolean isDefinedIn(Definitions definitions) {
        return definitions
                        .find(Table.class, table().name())
                        .filter(table()::equals)
                        .isPresent()
                && (!(this instanceof OfStream changes)
                        || definitions
                                .find(Stream.class, changes.stream().name())
                                .filter(changes.stream()::equals)
                                .isPresent());
    }
}
