package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.expressions.text.Fields.Parser;
import java.util.Random;

/** Hands text to parsers as a reader would: amid other bytes, with no more than the promised padding. */
final class Fields {
    interface Parser<T> {
        T parse(byte[] bytes, int from, int to);
    }

    private static final int PADDING = 32;
    private static final byte[] MISLEADING = "0123456789012345678901234567890123456789.,-+:/ eEZT".getBytes(UTF_8);

    final Random random = new Random(20240131);

    <T> T parse(Parser<T> parser, String text) {
        return parse(parser, text.getBytes(UTF_8));
    }

    <T> T parse(Parser<T> parser, byte[] text) {
        int from = random.nextInt(4);
        byte[] bytes = new byte[from + text.length + PADDING];
        for (int index = 0; index < from + PADDING; index++) {
            bytes[index < from ? index : index + text.length] = randomByte();
        }
        System.arraycopy(text, 0, bytes, from, text.length);
        return parser.parse(bytes, from, from + text.length);
    }

    BadValueException refusal(Parser<?> parser, String text) {
        BadValueException refusal = catchThrowableOfType(BadValueException.class, () -> parse(parser, text));
        assertThat(refusal).as("the refusal of %s", text).isNotNull();
        return refusal;
    }

    /** The value, or null where the text is refused. */
    <T> T valueOrNull(Parser<T> parser, String text) {
        try {
            return parse(parser, text);
        } catch (BadValueException refused) {
            return null;
        }
    }

    String digits(int count) {
        // Runs of nines and zeros are where carries and roundings go wrong.
        String alphabet = pick("0123456789", "0123456789", "09", "9", "0005", "49");
        StringBuilder digits = new StringBuilder();
        random.ints(count, 0, alphabet.length()).forEach(index -> digits.append(alphabet.charAt(index)));
        return digits.toString();
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    byte randomByte() {
        return random.nextInt(4) == 0 ? (byte) random.nextInt() : MISLEADING[random.nextInt(MISLEADING.length)];
    }
}
