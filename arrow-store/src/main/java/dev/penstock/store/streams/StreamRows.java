package dev.penstock.store.streams;

import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.streams.StreamPositions.Position;
import dev.penstock.store.versions.RowIds;
import dev.penstock.store.versions.RowLineage;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VersionRows;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jdbi.v3.core.Handle;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** What a stream gives from its position up to a version of its table, and the means to consume that. */
public final class StreamRows {
    /** The kinds of row in a stream. An updated row is in the last two. */
    public enum Part {
        INSERTED,
        DELETED,
        BEFORE_UPDATE,
        AFTER_UPDATE
    }

    private final Stream stream;
    private final Table table;
    private final Position from;
    private final long to;
    private final Map<Part, List<TableSegment>> parts = new EnumMap<>(Part.class);

    private StreamRows(Stream stream, Table table, Position from, long to) {
        this.stream = stream;
        this.table = table;
        this.from = from;
        this.to = from.showsInitialRows() ? from.version() : Math.max(to, from.version());
    }

    /** The caller pins the table. A stream that has been consumed beyond the version gives nothing. */
    public static StreamRows read(Handle handle, Stream stream, Table table, long version) {
        Position from = StreamPositions.find(handle, stream)
                .orElseThrow(
                        () -> new StoreException(
                                "Stream " + stream.name()
                                        + " is stale: the changes that it had yet to give were erased while it or its table was dropped. Create it again."));

        StreamRows rows = new StreamRows(stream, table, from, version);
        if (from.showsInitialRows()) {
            rows.parts.put(Part.INSERTED, VersionRows.at(handle, table, from.version()));
        } else if (from.version() < version && stream.appendOnly()) {
            rows.parts.put(Part.INSERTED, VersionRows.inserted(handle, table, from.version(), version));
        } else if (from.version() < version) {
            rows.findNetChanges(handle);
        }
        return rows;
    }

    public List<TableSegment> segments(Part part) {
        return parts.getOrDefault(part, List.of());
    }

    public boolean isEmpty() {
        return parts.values().stream().allMatch(List::isEmpty);
    }

    /** Whether consuming would change the stream's position. */
    public boolean wouldMove() {
        return from.showsInitialRows() || from.version() < to;
    }

    /** The version of the table up to which the stream had been consumed. */
    long position() {
        return from.version();
    }

    /** Moves the stream past these rows, as part of the commit that uses them. It is a conflict if another commit has used any. */
    public void consume(Handle handle) {
        if (wouldMove()) {
            ConflictException.require(
                    StreamPositions.move(handle, stream, table, from, to) || isEmpty(),
                    "Another statement consumed or replaced stream " + stream.name() + " first.");
        }
    }

    private void findNetChanges(Handle handle) {
        VersionRows.Difference difference = VersionRows.between(handle, table, from.version(), to);
        long firstNewId = VersionRows.firstRowIdAfter(handle, table, from.version());
        Roaring64NavigableMap updatedIds = new Roaring64NavigableMap();
        for (TableSegment segment : difference.added()) {
            RoaringBitmap updated = segment.lineage().minRowId() >= firstNewId
                    ? new RoaringBitmap()
                    : positionsWhere(handle, segment, id -> {
                        if (id < firstNewId) {
                            updatedIds.addLong(id);
                        }
                        return id < firstNewId;
                    });
            split(segment, updated, Part.AFTER_UPDATE, Part.INSERTED);
        }
        for (TableSegment segment : difference.removed()) {
            RoaringBitmap updated =
                    updatedIds.isEmpty() ? new RoaringBitmap() : positionsWhere(handle, segment, updatedIds::contains);
            split(segment, updated, Part.BEFORE_UPDATE, Part.DELETED);
        }
    }

    private void split(TableSegment segment, RoaringBitmap updated, Part ofUpdated, Part ofOthers) {
        VersionRows.addIfAny(parts.computeIfAbsent(ofUpdated, part -> new ArrayList<>()), segment, updated);
        VersionRows.addIfAny(
                parts.computeIfAbsent(ofOthers, part -> new ArrayList<>()),
                segment,
                RoaringBitmap.andNot(segment.visible(), updated));
    }

    private static RoaringBitmap positionsWhere(Handle handle, TableSegment segment, LongPredicate byRowId) {
        RowIds ids = new RowIds(RowLineage.read(handle, segment));
        RoaringBitmap found = new RoaringBitmap();
        segment.visible().stream()
                .filter(position -> byRowId.test(ids.at(position)))
                .forEach(found::add);
        return found;
    }
}
