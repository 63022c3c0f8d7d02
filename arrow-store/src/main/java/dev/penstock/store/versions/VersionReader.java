package dev.penstock.store.versions;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.versions.SegmentCatalog.Recorded;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.roaringbitmap.RoaringBitmap;

/**
 * Answers what a table holds at a version, and what changed between two. The past needs no segments of its own: a row
 * belongs to a version if it was added by then and removed only later, wherever compaction has since put it.
 */
public final class VersionReader {
    private final Catalog catalog;
    private final DefinitionStore definitions;
    private final ReaderPins pins;

    public VersionReader(Catalog catalog, DefinitionStore definitions, ReaderPins pins) {
        this.catalog = catalog;
        this.definitions = definitions;
        this.pins = pins;
    }

    public TableVersion current(Table table) {
        return catalog.read(handle -> TableVersion.of(handle, table.id()));
    }

    /** The current version of the named tables. A name that is no table is left out. */
    public Snapshot snapshot(Collection<QualifiedName> names) {
        return pins.read(pin -> catalog.read(handle -> {
            Definitions defined = definitions.current(handle);
            Map<Long, Snapshot.Contents> contents = new HashMap<>();
            for (QualifiedName name : names) {
                defined.find(Table.class, name)
                        .ifPresent(table -> contents.put(
                                table.id(),
                                new Snapshot.Contents(
                                        pin.add(TableVersion.of(handle, table.id()))
                                                .current(),
                                        SegmentCatalog.live(handle, table))));
            }
            return new Snapshot(defined, contents, pin);
        }));
    }

    /** One table as it was. It fails if the version is no longer kept; see {@link VersionHolds}. */
    public Snapshot snapshot(Table table, long version) {
        return pins.read(pin -> catalog.read(handle -> {
            pin.add(TableVersion.of(handle, table.id()))
                    .requireKept(version, table.name().toString());
            List<TableSegment> segments = new ArrayList<>();
            for (Recorded recorded : SegmentCatalog.changedAfter(handle, table.id(), 0)) {
                addIfAny(segments, recorded.segment(), visibleAt(handle, recorded, version));
            }
            return new Snapshot(
                    definitions.current(handle), Map.of(table.id(), new Snapshot.Contents(version, segments)), pin);
        }));
    }

    /** Reads only the segments that were changed after {@code from}, so its cost does not grow with the table. */
    public Changes changes(Table table, long from, long to) {
        if (from > to) {
            throw new IllegalArgumentException("Version " + from + " is after version " + to + ".");
        }
        return pins.read(pin -> catalog.read(handle -> {
            TableVersion versions = pin.add(TableVersion.of(handle, table.id()));
            versions.requireKept(from, table.name().toString());
            versions.requireKept(to, table.name().toString());
            List<TableSegment> added = new ArrayList<>();
            List<TableSegment> removed = new ArrayList<>();
            for (Recorded recorded : SegmentCatalog.changedAfter(handle, table.id(), from)) {
                RoaringBitmap before = visibleAt(handle, recorded, from);
                RoaringBitmap after = visibleAt(handle, recorded, to);
                addIfAny(added, recorded.segment(), RoaringBitmap.andNot(after, before));
                addIfAny(removed, recorded.segment(), RoaringBitmap.andNot(before, after));
            }
            return new Changes(added, removed, pin);
        }));
    }

    /** The id and the version of each row of a segment that an open snapshot has. */
    public List<LineageRun> lineage(TableSegment segment) {
        return catalog.read(handle -> RowLineage.read(handle, segment));
    }

    /** The file that each row of such a segment came from. */
    public List<FileRun> files(TableSegment segment) {
        return catalog.read(handle -> LoadRanges.files(handle, segment));
    }

    /** False once a segment is retired. If it then cannot be read, VACUUM has erased it, and nothing is damaged. */
    public boolean isNeeded(TableSegment segment) {
        return catalog.read(handle -> SegmentCatalog.isNeeded(handle, segment.id()));
    }

    private static RoaringBitmap visibleAt(Handle handle, Recorded recorded, long version) {
        TableSegment segment = recorded.segment();
        if (segment.lineage().minVersion() > version
                || (recorded.endedVersion() != null && recorded.endedVersion() <= version)) {
            return new RoaringBitmap();
        }
        RoaringBitmap visible = segment.visible();
        if (!segment.hidden().isEmpty() && recorded.changedVersion() > version) {
            DeletionVectors.removedAfter(handle, segment.id(), version).values().forEach(visible::or);
        }
        if (segment.lineage().maxVersion() > version) {
            RowLineage.read(handle, segment).stream()
                    .filter(run -> run.version() > version)
                    .forEach(run -> visible.remove((long) run.firstRow(), (long) run.endRow()));
        }
        return visible;
    }

    private static void addIfAny(List<TableSegment> segments, TableSegment segment, RoaringBitmap positions) {
        if (!positions.isEmpty()) {
            segments.add(segment.showingOnly(positions));
        }
    }
}
