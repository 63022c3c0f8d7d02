package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.expressions.text.BadFile;
import dev.penstock.expressions.text.BadValue;

/** A fault of a file as a whole, on its way from deep in a decoder to where it can be reported. */
final class Unreadable extends RuntimeException {
    private final String reason;

    Unreadable(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    static Unreadable damaged(String evidence) {
        return new Unreadable("The Parquet file is damaged: " + evidence + ". Write or upload it again.");
    }

    static Unreadable unsupported(String feature, String fix) {
        return new Unreadable("The Parquet file uses " + feature + ", which is not supported. " + fix);
    }

    /** Damage unless the condition holds. */
    static void check(boolean sound, String evidence) {
        if (!sound) {
            throw damaged(evidence);
        }
    }

    BadFile asBadFile() {
        return new BadFile(reason);
    }

    BadValue asBadValue() {
        return TypedFiles.failingFile(asBadFile());
    }
}
