package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.expressions.text.Fields.Parser;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    private static final byte[] EDGES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5ff");

    private final Fields fields = new Fields();
    private final Random random = fields.random;
    private final Parser<Integer> checkedLength = (bytes, from, to) -> {
        Utf8.check(bytes, from, to);
        return Utf8.characters(bytes, from, to);
    };

    @Test
    void validityAndLengthEqualTheJdkDecoders() {
        for (int round = 0; round < 40_000; round++) {
            byte[] text = ("a".repeat(random.nextInt(70))
                            + fields.pick("", "é", "€", "😀")
                            + "b".repeat(random.nextInt(9)))
                    .getBytes(UTF_8);
            int start = random.nextInt(text.length + 1);
            int end = Math.min(text.length, start + random.nextInt(5));
            for (int index = start; index < end; index++) {
                text[index] = EDGES[random.nextInt(EDGES.length)];
            }
            try {
                int expected = (int) UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(text))
                        .codePoints()
                        .count();
                assertThat(fields.parse(checkedLength, text)).isEqualTo(expected);
                assertThat(fields.parse(Utf8::isAscii, text)).isEqualTo(expected == text.length);
            } catch (CharacterCodingException malformed) {
                assertThat(catchThrowableOfType(BadValueException.class, () -> fields.parse(checkedLength, text))
                                .getMessage())
                        .contains("\\x")
                        .doesNotContain("\uFFFD");
                assertThat(fields.parse(Utf8::isAscii, text)).isFalse();
            }
        }
    }

    @Test
    void theErrorNamesTheByteAndTheOption() {
        assertThatThrownBy(() -> fields.parse(checkedLength, new byte[] {'c', 'a', 'f', (byte) 0xE9}))
                .hasMessage("Invalid UTF8 detected in string 'caf\\xE9'. Byte 4, 0xE9, starts no valid character;"
                        + " state the file's ENCODING, such as 'WINDOWS1252'.");
    }

    @Test
    void quotedValuesAreShortAndStayOnOneLine() {
        assertThat(fields.parse(BadValueException::quote, "é".repeat(101))).isEqualTo("'" + "é".repeat(100) + "...'");
        assertThat(fields.parse(BadValueException::quote, "a\nb")).isEqualTo("'a\\x0Ab'");
    }
}
