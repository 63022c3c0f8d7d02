package dev.penstock.store.versions;

import dev.penstock.store.segments.LineageRun;
import java.util.List;

/** Tells where the rows of a segment that is being read came from. */
public interface RowOrigins {
    /** The id and the version of each row, hidden ones too. */
    List<LineageRun> lineage(TableSegment segment);

    /** The file of each row, hidden ones too. */
    List<FileRun> files(TableSegment segment);
}
