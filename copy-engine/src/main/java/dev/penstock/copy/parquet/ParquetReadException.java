package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;

/**
 * A corrupt or unsupported Parquet file. It is unchecked so that decoders can throw it, and becomes a {@link BadFileException}.
 */
final class ParquetReadException extends RuntimeException {
    private final String reason;

    ParquetReadException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    static ParquetReadException corrupt(String evidence) {
        return new ParquetReadException("The Parquet file is damaged: " + evidence + ". Write or upload it again.");
    }

    static ParquetReadException unsupported(String feature, String fix) {
        return new ParquetReadException("The Parquet file uses " + feature + ", which is not supported. " + fix);
    }

    /** Reports the file as corrupt unless the condition holds. */
    static void check(boolean condition, String evidence) {
        if (!condition) {
            throw corrupt(evidence);
        }
    }

    BadFileException asBadFile() {
        return new BadFileException(reason);
    }

    BadValueException asBadValue() {
        return TypedFiles.failingFile(asBadFile());
    }
}
