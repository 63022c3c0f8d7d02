package dev.penstock.copy.csv;

import dev.penstock.copy.input.Slicer;

/** Quickly searches a CSV sample, without parsing it, for anything that could be a number with a decimal comma. */
final class DecimalCommas {
    private DecimalCommas() {}

    static boolean mayBeIn(Slicer.Piece sample, CsvDialect dialect) {
        byte[] bytes = sample.buffer().bytes();
        int from = sample.from();
        byte[] separator = dialect.separator();
        // Semicolons mark a European file, which may also group its thousands with points and have no comma at all.
        if (separator.length == 1 && separator[0] == ';') {
            return true;
        }
        // In a comma-separated file, such a number must be quoted, so look just before each quote.
        boolean quoted = separator.length == 1 && separator[0] == ',';
        if (quoted && dialect.quote() == CsvDialect.NONE) {
            return false;
        }
        int anchor = quoted ? dialect.quote() : ',';
        int end = ByteSearch.last(bytes, from, sample.end(), anchor) + 1;
        for (int at = ByteSearch.afterDigit(bytes, from, end, anchor);
                at < end;
                at = ByteSearch.afterDigit(bytes, at, end, anchor)) {
            if (quoted ? endsFraction(bytes, from, at) : isDigit(bytes[at + 1])) {
                return true;
            }
        }
        return false;
    }

    private static boolean endsFraction(byte[] bytes, int from, int end) {
        int at = end - 1;
        while (at > from && isDigit(bytes[at])) {
            at--;
        }
        return bytes[at] == ',';
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
