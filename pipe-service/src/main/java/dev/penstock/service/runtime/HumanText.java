package dev.penstock.service.runtime;

import java.util.Locale;

/** Formats sizes and counts for messages. */
public final class HumanText {

    private HumanText() {}

    /** A size in kB or MB, with one decimal. */
    public static String describeBytes(long bytes) {
        return bytes < 1_000_000
                ? String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)
                : String.format(Locale.ROOT, "%.1f MB", bytes / 1e6);
    }

    /** A count with its noun, such as "1 file" or "1,200 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
