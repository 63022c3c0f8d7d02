package dev.penstock.store.versions;

import java.util.List;

/**
 * The net difference between two versions of a table. A row that came and went between them is in neither list, and an
 * updated row is in both, under one row id. The segments stay readable until this is closed.
 *
 * @param added segments that show only the rows which the later version has and the earlier lacks
 * @param removed segments that show only the rows which the earlier version has and the later lacks
 */
public record Changes(List<TableSegment> added, List<TableSegment> removed, ReaderPins.Pin pin)
        implements AutoCloseable {
    @Override
    public void close() {
        pin.close();
    }
}
