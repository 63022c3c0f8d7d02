package dev.penstock.store.versions;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Table;
import java.util.List;
import java.util.Map;

/** The definitions, and the segments of some tables, at one moment. The segments stay readable until it is closed. */
public final class Snapshot implements AutoCloseable {
    /** One table at one version. Its segments are in the order that their rows arrived. */
    record Contents(long version, List<TableSegment> segments) {}

    private final Definitions definitions;
    private final Map<Long, Contents> byTableId;
    private final ReaderPins.Pin pin;

    Snapshot(Definitions definitions, Map<Long, Contents> byTableId, ReaderPins.Pin pin) {
        this.definitions = definitions;
        this.byTableId = byTableId;
        this.pin = pin;
    }

    public Definitions definitions() {
        return definitions;
    }

    public List<TableSegment> segments(Table table) {
        return contents(table).segments();
    }

    public long version(Table table) {
        return contents(table).version();
    }

    @Override
    public void close() {
        pin.close();
    }

    private Contents contents(Table table) {
        return requireNonNull(byTableId.get(table.id()), "not in the snapshot");
    }
}
