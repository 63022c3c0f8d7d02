package dev.penstock.store.columns;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Appends dictionary-encoded values to a {@link TextColumn}, translating each source entry to the target's code once
 * and not for each row.
 */
public final class Recoder {
    private static final int UNKNOWN = -1;

    private final ByteStrings strings;
    private final int[] codes;
    private @Nullable Dictionary dictionary;
    private long edition;

    public Recoder(ByteStrings strings) {
        this.strings = strings;
        this.codes = new int[strings.size()];
    }

    boolean isOf(ByteStrings others) {
        return strings.equals(others);
    }

    /** An index past the last string stands for NULL. */
    public void append(int[] indexes, int rows, TextColumn target) {
        forgetUnlessCodesHoldIn(target.dictionary());
        for (int row = 0; row < rows; row++) {
            row = target.isCoded() ? appendKnown(indexes, row, rows, target) : row;
            if (row < rows) {
                appendAndLearn(indexes[row], target);
            }
        }
    }

    /** Stops at the first row that needs more than its code copied. */
    private int appendKnown(int[] indexes, int first, int end, TextColumn target) {
        byte[] targetCodes = target.reserveCodes(end - first);
        int offset = (target.size() - first) * Short.BYTES;
        long length = 0;
        int row = first;
        for (; row < end && indexes[row] < codes.length && codes[indexes[row]] != UNKNOWN; row++) {
            Bytes.setShort(targetCodes, offset + row * Short.BYTES, (short) codes[indexes[row]]);
            length += strings.end(indexes[row]) - strings.start(indexes[row]);
        }
        target.addCodedRows(row - first, length);
        return row;
    }

    private void appendAndLearn(int index, TextColumn target) {
        if (index >= codes.length) {
            target.appendNull();
            return;
        }
        target.append(strings.data(), strings.start(index), strings.end(index));
        codes[index] = target.entry(target.size() - 1);
    }

    private void forgetUnlessCodesHoldIn(@Nullable Dictionary current) {
        if (current != null && (!current.equals(dictionary) || current.edition() != edition)) {
            Arrays.fill(codes, UNKNOWN);
        }
        dictionary = current;
        edition = current == null ? 0 : current.edition();
    }
}
