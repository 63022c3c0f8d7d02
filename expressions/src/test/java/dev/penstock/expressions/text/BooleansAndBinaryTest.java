package dev.penstock.expressions.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BooleansAndBinaryTest {
    private final Fields fields = new Fields();

    @ParameterizedTest
    @CsvSource({"true t yes y on 1, true", "false f no n off 0, false"})
    void booleansAreTakenInAnyCaseAndBetweenBlanks(String spellings, boolean expected) {
        for (String word : spellings.split(" ", -1)) {
            for (String text : List.of(word, word.toUpperCase(Locale.ROOT), " " + word + "\t\u00A0")) {
                assertThat(fields.parse(BooleanParser::parse, text)).as(text).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "2", "tru", "truee", "falsey", "t\0", "\u0011", "q", "of", "1.0"})
    void otherTextIsNoBoolean(String text) {
        assertThat(fields.refusal(BooleanParser::parse, text).getMessage())
                .matches("Boolean value '.*' is not recognized\\. .*NULL_IF.*");
    }

    @Test
    void binaryValuesComeBackFromTheirSpellings() {
        for (int length = 0; length < 100; length++) {
            byte[] value = new byte[length];
            fields.random.nextBytes(value);
            assertThat(fields.parse(BinaryFormat.HEX::decode, HexFormat.of().formatHex(value)))
                    .isEqualTo(value);
            assertThat(fields.parse(
                            BinaryFormat.BASE64::decode, Base64.getEncoder().encode(value)))
                    .isEqualTo(value);
        }
        assertThat(fields.parse(BinaryFormat.UTF8::decode, "é")).containsExactly(0xC3, 0xA9);
    }

    @ParameterizedTest
    @CsvSource({"HEX, abc", "HEX, zz", "BASE64, a", "BASE64, a!b="})
    void malformedBinaryNamesTheOption(BinaryFormat format, String text) {
        assertThat(fields.refusal(format::decode, text))
                .hasMessageContainingAll("'" + text + "'", "not valid " + format, "BINARY_FORMAT");
    }
}
