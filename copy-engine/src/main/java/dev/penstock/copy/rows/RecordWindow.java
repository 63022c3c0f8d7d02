package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import org.jspecify.annotations.Nullable;

/** The window of records that a {@link RowBuilder} is converting, shared with its fillers. */
final class RecordWindow {
    final Rejections rejections = new Rejections();

    private @Nullable Records records;
    private @Nullable FileFacts file;
    /** How many of the file's records come before this window; true only where slices are parsed in turn. */
    long rowsBefore;

    void open(Records slice, FileFacts facts) {
        records = slice;
        file = facts;
    }

    /** An idle builder must not keep a file's buffers alive. */
    void close() {
        records = null;
        file = null;
    }

    Records records() {
        return requireNonNull(records);
    }

    FileFacts file() {
        return requireNonNull(file);
    }

    int size() {
        return records().size();
    }
}
