package dev.penstock.store.segments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.columns.Values;
import dev.penstock.store.types.ColumnType;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnRangeTest {
    private final Random random = new Random(1);

    @Test
    void keysOrderAsTheirValuesDo() {
        assertThat(sorted(new ColumnType.Real(), Double.class).map(ColumnRange::keyOf))
                .isSorted();
        assertThat(sorted(new ColumnType.Decimal(38, 0), BigInteger.class).map(ColumnRange::keyOf))
                .isSorted();
        assertThat(sorted(ColumnType.Binary.BINARY, String.class).map(value -> {
                    byte[] amidNoise = ("?" + value + Values.noise(random.nextInt(9), random)).getBytes(ISO_8859_1);
                    return ColumnRange.keyOf(amidNoise, 1, 1 + value.length());
                }))
                .isSorted();
    }

    @Test
    void storedKeysNeverChange() {
        assertThat(ColumnRange.keyOf(-0.0)).isEqualTo(ColumnRange.keyOf(0.0)).isZero();
        assertThat(ColumnRange.keyOf(-1.0)).isEqualTo(0xc00fffffffffffffL);
        assertThat(ColumnRange.keyOf(Double.NaN)).isEqualTo(0x7ff8000000000000L);
        assertThat(ColumnRange.keyOf(BigInteger.TEN.pow(30).negate())).isEqualTo(Long.MIN_VALUE);
        assertThat(ColumnRange.keyOf("ab".getBytes(UTF_8), 0, 2)).isEqualTo(0xe162000000000000L);
    }

    @Test
    void thePackedFormNeverChanges() {
        List<ColumnRange> ranges = List.of(new ColumnRange(3, 1, -2, 258), ColumnRange.empty(4));
        byte[] packed = HexFormat.of()
                .parseHex("0000000000000003" + "0000000000000001" + "fffffffffffffffe" + "0000000000000102"
                        + "0000000000000004" + "0000000000000000" + "7fffffffffffffff" + "8000000000000000");

        assertThat(ColumnRange.pack(ranges)).isEqualTo(packed);
        assertThat(ColumnRange.unpack(packed)).isEqualTo(ranges);
    }

    private <T> Stream<T> sorted(ColumnType type, Class<T> kind) {
        return Stream.generate(() -> Values.random(type, random))
                .filter(Objects::nonNull)
                .limit(5000)
                .map(kind::cast)
                .sorted();
    }
}
