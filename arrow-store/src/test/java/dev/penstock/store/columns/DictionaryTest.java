package dev.penstock.store.columns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DictionaryTest {
    private final Random random = new Random(1);
    private final Dictionary dictionary = new Dictionary();
    private final Map<String, Integer> expected = new HashMap<>();

    @Test
    void stringsThatDifferOnlyInLengthOrInOneByteGetTheirOwnCodes() {
        for (int pass = 0; pass < 3; pass++) {
            for (int length = 0; length <= 100; length++) {
                byte[] value = new byte[length];
                check(value);
                for (int at = 0; at < length; at++) {
                    for (byte odd : new byte[] {1, Byte.MIN_VALUE}) {
                        value[at] = odd;
                        check(value);
                    }
                    value[at] = 0;
                }
            }
        }
    }

    @Test
    void codesHoldUpToTheCapacity() {
        while (dictionary.size() < Dictionary.CAPACITY) {
            Random ofValue = new Random(random.nextInt(60_000));
            check(Values.noise(ofValue.nextInt(70), ofValue).getBytes(ISO_8859_1));
        }
        expected.keySet().forEach(value -> check(value.getBytes(ISO_8859_1)));
    }

    /** Offers the value amid noise, half the time at the very end of its array. */
    private void check(byte[] value) {
        int from = random.nextInt(9);
        byte[] array = new byte[from + value.length + (random.nextBoolean() ? 0 : random.nextInt(40))];
        random.nextBytes(array);
        System.arraycopy(value, 0, array, from, value.length);
        String text = new String(value, ISO_8859_1);
        expected.putIfAbsent(text, expected.size());

        int code = dictionary.codeOf(array, from, from + value.length);

        assertThat(code).isEqualTo(expected.get(text));
        ByteStrings strings = dictionary.strings();
        assertThat(new String(strings.data(), strings.start(code), strings.end(code) - strings.start(code), ISO_8859_1))
                .isEqualTo(text);
    }
}
