package dev.penstock.store.clones;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.maintenance.RowCopier;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import dev.penstock.store.versions.VersionReader;
import dev.penstock.store.versions.VersionWriter;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates a table as a copy of another. The copy shares no file and no catalog line with its source. */
public record TableCloner(
        Catalog catalog,
        Warehouse warehouse,
        VersionReader versions,
        Leases leases,
        Committer committer,
        DefinitionEditor editor) {
    /**
     * What to copy, and into what.
     *
     * @param version that of the source, or null for its current one
     * @param target has the source's columns, under the same ids
     * @param replaced the version, from before the copy, of the table that has the target's name
     */
    public record Request(
            Table source,
            @Nullable Long version,
            Table target,
            @Nullable TableVersion replaced,
            String queryId) {}

    /** Copies the rows, and commits them together with an edit that defines the target. */
    public <T> T create(Request request, Function<Draft, T> edit) {
        Table target = request.target();
        Lease lease = leases.open(target);
        Participant rowsAndFiles;
        try (Snapshot snapshot = snapshot(request)) {
            List<TableSegment> segments = snapshot.segments(request.source());
            ClonedFiles files = catalog.read(
                    handle -> new ClonedFiles(handle, request.source(), snapshot.version(request.source()), segments));
            TableChange rows = TableChange.insert(target, copy(segments, lease, target));
            rows.added().forEach(written -> requireNoForbiddenNulls(written.segment(), target));
            rowsAndFiles = handle -> {
                VersionWriter.write(handle, catalog.dialect(), List.of(rows), request.queryId());
                files.write(handle, target, lease);
            };
        } catch (RuntimeException | Error e) {
            committer.abandon(lease);
            throw e;
        }
        return editor.change(
                edit,
                new DefinitionEditor.InitialRows(
                        lease, target, List.of(), request.replaced(), request.queryId(), rowsAndFiles));
    }

    private Snapshot snapshot(Request request) {
        Table source = request.source();
        Long version = request.version();
        Snapshot snapshot =
                version == null ? versions.snapshot(List.of(source.name())) : versions.snapshot(source, version);
        if (snapshot.definitions()
                .find(Table.class, source.name())
                .filter(source::equals)
                .isEmpty()) {
            snapshot.close();
            throw new StoreException("Table " + source.name() + " changed while the statement ran. Run it again.");
        }
        return snapshot;
    }

    /** Rows from before a column was made NOT NULL may break that rule, so such a column is refused. */
    private static void requireNoForbiddenNulls(Segment copy, Table target) {
        for (TableColumn column : target.columns()) {
            if (!column.nullable() && copy.hasNull(column)) {
                throw new NullInPastException(column);
            }
        }
    }

    /** The rows keep their ids, by which the clone knows their files. */
    private List<WrittenSegment> copy(List<TableSegment> segments, Lease lease, Table target) {
        try (RowCopier copier = new RowCopier(warehouse, lease, target)) {
            for (TableSegment segment : segments) {
                copier.copy(segment, versions.lineage(segment));
            }
            return copier.finish();
        } catch (IOException e) {
            throw new StoreException("Nothing was cloned. " + e.getMessage(), e);
        }
    }
}
