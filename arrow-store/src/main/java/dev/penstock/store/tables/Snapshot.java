package dev.penstock.store.tables;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.Segment;
import java.util.List;
import java.util.Map;

/**
 * The definitions, and the segments of some tables, at one moment. It holds nothing open: its segments stay readable,
 * on every node, for the longest time that a query may run.
 */
public record Snapshot(Definitions definitions, Map<QualifiedName, List<Segment>> segmentsByTable) {
    /** The segments of one of the tables that were asked for, in the order that their rows arrived. */
    public List<Segment> segments(Table table) {
        return requireNonNull(segmentsByTable.get(table.name()), "not in the snapshot");
    }
}
