/**
 * Segment files: immutable, compressed Arrow IPC files of a table's rows. Start with {@link SegmentWriter} and {@link
 * SegmentReader}.
 */
package dev.penstock.store.segments;
