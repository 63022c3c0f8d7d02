package dev.penstock.copy.gzip;

import static dev.penstock.copy.gzip.BlockCodes.DISTANCE_INDEX_BITS;
import static dev.penstock.copy.gzip.BlockCodes.LITERAL_INDEX_BITS;
import static dev.penstock.copy.gzip.HuffmanTable.MAX_CODE_BITS;
import static dev.penstock.copy.gzip.HuffmanTable.SPECIAL;
import static dev.penstock.copy.gzip.HuffmanTable.SUBTABLE;

import dev.penstock.store.columns.Bytes;
import java.io.IOException;
import java.util.zip.ZipException;

/** Decodes DEFLATE streams (RFC 1951) a piece at a time, into a window that also holds the history for matches. */
final class DeflateDecoder {
    private static final int HISTORY_BYTES = 32 << 10;
    private static final int FULL_BYTES = HISTORY_BYTES + (96 << 10);
    /** A round of the loop may start just short of a full window, and copies matches in whole words. */
    private static final int OVERSHOOT_BYTES = BlockCodes.MAX_MATCH + 8 * Long.BYTES;

    private static final int LITERAL_MASK = (1 << LITERAL_INDEX_BITS) - 1;
    private static final int DISTANCE_MASK = (1 << DISTANCE_INDEX_BITS) - 1;

    private enum State {
        BEFORE_BLOCK,
        IN_STORED_BLOCK,
        IN_CODED_BLOCK,
        ENDED
    }

    final byte[] window = new byte[FULL_BYTES + OVERSHOOT_BYTES];
    /** The end of the decoded bytes in the window. */
    int end;

    private final BitInput input;
    private final BlockCodes codes = new BlockCodes();
    private State state = State.ENDED;
    private boolean isLastBlock;
    private int storedBytesLeft;

    DeflateDecoder(BitInput input) {
        this.input = input;
    }

    /** Starts a stream at the input's position, with no history. */
    void start() {
        state = State.BEFORE_BLOCK;
        end = 0;
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    /** Decodes until the window is full or the stream ends, and returns where in the window the new bytes start. */
    int decode() throws IOException {
        if (end > HISTORY_BYTES) {
            System.arraycopy(window, end - HISTORY_BYTES, window, 0, HISTORY_BYTES);
            end = HISTORY_BYTES;
        }
        int start = end;
        while (end < FULL_BYTES && state != State.ENDED) {
            switch (state) {
                case BEFORE_BLOCK -> startBlock();
                case IN_STORED_BLOCK -> copyStored();
                default -> decodeSymbols(input.fill());
            }
        }
        input.requireNoOverrun();
        return start;
    }

    private void startBlock() throws IOException {
        isLastBlock = input.take(1) == 1;
        state = State.IN_CODED_BLOCK;
        switch ((int) input.take(2)) {
            case 0 -> {
                input.skipToByte();
                storedBytesLeft = (int) input.take(Short.SIZE);
                if ((storedBytesLeft ^ input.take(Short.SIZE)) != 0xFFFF) {
                    throw new ZipException("a stored block has an invalid length");
                }
                state = State.IN_STORED_BLOCK;
            }
            case 1 -> codes.useFixed();
            case 2 -> codes.readDynamic(input);
            default -> throw new ZipException("a block has an invalid type");
        }
    }

    private void copyStored() throws IOException {
        if (storedBytesLeft == 0) {
            endBlock();
            return;
        }
        int copied = input.copyBytes(window, end, Math.min(storedBytesLeft, FULL_BYTES - end));
        end += copied;
        storedBytesLeft -= copied;
    }

    private void endBlock() {
        state = isLastBlock ? State.ENDED : State.BEFORE_BLOCK;
    }

    /**
     * The hot loop. Each round tops up a buffer of at least 56 bits, which is enough for three literals, or for a length
     * and a distance with their extra bits. It makes no calls but those that are inlined, so its state stays in registers.
     */
    private void decodeSymbols(int inputLimit) throws IOException {
        byte[] source = input.bytes;
        byte[] target = window;
        int[] literals = codes.literals.entries;
        int[] distances = codes.distances.entries;
        int out = end;
        int in = (input.position >>> 3) + 1;
        long bits = (source[in - 1] & 0xFFL) >>> (input.position & 7);
        int available = Byte.SIZE - (input.position & 7);
        int stoppedAt = 0;
        while (in < inputLimit && out < FULL_BYTES) {
            bits |= Bytes.getLong(source, in) << available;
            in += (63 - available) >>> 3;
            available |= 56;
            int entry = literals[(int) bits & LITERAL_MASK];
            if (entry < 0) {
                target[out++] = (byte) (entry >>> 16);
                bits >>>= entry;
                available -= entry & 0xFF;
                entry = literals[(int) bits & LITERAL_MASK];
                if (entry < 0) {
                    target[out++] = (byte) (entry >>> 16);
                    bits >>>= entry;
                    available -= entry & 0xFF;
                    entry = literals[(int) bits & LITERAL_MASK];
                    if (entry < 0) {
                        target[out++] = (byte) (entry >>> 16);
                        bits >>>= entry;
                        available -= entry & 0xFF;
                        continue;
                    }
                }
                bits |= Bytes.getLong(source, in) << available;
                in += (63 - available) >>> 3;
                available |= 56;
            }
            if ((entry & SUBTABLE) != 0) {
                bits >>>= LITERAL_INDEX_BITS;
                available -= LITERAL_INDEX_BITS;
                entry = literals[(entry >>> 16) + ((int) bits & ~(-1 << (MAX_CODE_BITS - LITERAL_INDEX_BITS)))];
            }
            int length = HuffmanTable.valueOf(entry, bits);
            bits >>>= entry;
            available -= entry & 0xFF;
            if ((entry & (HuffmanTable.LITERAL | SPECIAL)) != 0) {
                if (entry < 0) {
                    target[out++] = (byte) (entry >>> 16);
                    continue;
                }
                stoppedAt = entry;
                break;
            }
            entry = distances[(int) bits & DISTANCE_MASK];
            if ((entry & SUBTABLE) != 0) {
                bits >>>= DISTANCE_INDEX_BITS;
                available -= DISTANCE_INDEX_BITS;
                entry = distances[(entry >>> 16) + ((int) bits & ~(-1 << (MAX_CODE_BITS - DISTANCE_INDEX_BITS)))];
            }
            int from = out - HuffmanTable.valueOf(entry, bits);
            bits >>>= entry;
            available -= entry & 0xFF;
            if (from < 0 || (entry & SPECIAL) != 0) {
                stoppedAt = HuffmanTable.INVALID;
                break;
            }
            copyMatch(target, from, out, length);
            out += length;
        }
        end = out;
        input.position = in * Byte.SIZE - available;
        if (stoppedAt >>> 16 == HuffmanTable.END_OF_BLOCK >>> 16) {
            endBlock();
        } else if (stoppedAt != 0) {
            input.requireNoOverrun();
            throw new ZipException("a block has an invalid code or distance");
        }
    }

    /** Copies whole words, and so too much. Most matches then need no loop, and the next symbols overwrite the surplus. */
    private static void copyMatch(byte[] window, int from, int to, int length) {
        if (to - from < Long.BYTES) {
            // The match overlaps its own output, and each word is right only for as many bytes as the distance.
            for (int done = 0; done < length; done += to - from) {
                Bytes.setLong(window, to + done, Bytes.getLong(window, from + done));
            }
            return;
        }
        int done = 0;
        do {
            Bytes.setLong(window, to + done, Bytes.getLong(window, from + done));
            Bytes.setLong(window, to + done + 8, Bytes.getLong(window, from + done + 8));
            Bytes.setLong(window, to + done + 16, Bytes.getLong(window, from + done + 16));
            done += 3 * Long.BYTES;
        } while (done < length);
    }
}
