package dev.penstock.copy.load;

import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.segments.WrittenSegment;
import java.util.List;

/** Durable segments that are yet to be committed, and what became of each file, in the order that they were given. */
public record LoadResult(List<WrittenSegment> segments, List<FileOutcome> files) {}
