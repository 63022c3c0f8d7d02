package dev.penstock.store.transactions;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.streams.StreamRows;
import dev.penstock.store.versions.ReaderPins;
import dev.penstock.store.versions.RowOrigins;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import dev.penstock.store.versions.VersionRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Reads the latest committed rows, for a query outside any transaction. It consumes no stream. */
public record CommittedReader(Catalog catalog, DefinitionStore store, ReaderPins pins, RowOrigins origins)
        implements TableReader {
    @Override
    public Definitions definitions() {
        return store.current();
    }

    @Override
    public Optional<Reading> read(List<TableSource> sources) {
        return pins.read(pin -> catalog.read(handle -> {
            Definitions definitions = store.current(handle);
            if (!sources.stream().allMatch(source -> source.isDefinedIn(definitions))) {
                pin.close();
                return Optional.empty();
            }
            Map<Stream, StreamRows> streams = new HashMap<>();
            Map<TableSource, List<TableSegment>> segments = new HashMap<>();
            for (TableSource source : sources) {
                TableVersion now =
                        pin.add(TableVersion.of(handle, source.table().id()));
                if (source instanceof TableSource.OfStream changes) {
                    segments.put(
                            source,
                            streams.computeIfAbsent(
                                            changes.stream(),
                                            stream -> StreamRows.read(handle, stream, source.table(), now.current()))
                                    .segments(changes.part()));
                } else if (source instanceof TableSource.AtVersion past) {
                    segments.put(source, pastRows(handle, past));
                } else {
                    segments.computeIfAbsent(source, current -> SegmentCatalog.live(handle, current.table()));
                }
            }
            return Optional.of(new Reading(segments, origins, pin::close));
        }));
    }

    static List<TableSegment> pastRows(Handle handle, TableSource.AtVersion past) {
        TableVersion.of(handle, past.table().id())
                .requireKept(past.version(), past.table().name().toString());
        return VersionRows.at(handle, past.table(), past.version());
    }
}
