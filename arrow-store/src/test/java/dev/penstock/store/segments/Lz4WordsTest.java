package dev.penstock.store.segments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.columns.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class Lz4WordsTest {
    @ParameterizedTest
    @MethodSource("seeds")
    void theLibraryReadsBackAnyMixOfNumbers(int seed) {
        Random random = new Random(seed);
        int count = 1 + random.nextInt(random.nextBoolean() ? 40 : 30_000);
        int from = Long.BYTES * random.nextInt(3);
        int width = seed % 2 == 0 ? Long.BYTES : 2 * Long.BYTES;
        byte[] source = new byte[from + count * width];
        long[] pool = random.longs(1 + random.nextInt(10_000)).toArray();
        long number = 0;
        int kind = 0;
        int meanRun = 1 + random.nextInt(200);
        for (int i = 0; i < count; i++) {
            kind = random.nextInt(meanRun) == 0 ? random.nextInt(5) : kind;
            number = switch (kind) {
                case 0 -> pool[random.nextInt(pool.length)];
                case 1 -> number ^ (random.nextLong() >>> (1 + random.nextInt(63)));
                case 2 -> random.nextInt(300) - 5;
                case 3 -> random.nextLong();
                default -> number;
            };
            Bytes.setLong(source, from + i * width, number);
            if (width > Long.BYTES) {
                Bytes.setLong(
                        source,
                        from + i * width + Long.BYTES,
                        random.nextInt(20) == 0 ? random.nextInt(3) : number >> 63);
            }
        }

        int length = count * width;
        byte[] block = new byte[3 + length + length / 255 + 16];
        int packed = new Lz4Words().compress(source, from, length, width, block, 3);

        for (LZ4Factory library : List.of(LZ4Factory.nativeInstance(), LZ4Factory.safeInstance())) {
            assertThat(library.safeDecompressor().decompress(block, 3, packed, length))
                    .isEqualTo(Arrays.copyOfRange(source, from, source.length));
        }
    }

    @Test
    void aRepeatedNumberTakesThreeBytes() {
        byte[] source = new byte[8_000];
        long[] pool = new Random(1).longs(10).toArray();
        for (int i = 0; i < 1000; i++) {
            Bytes.setLong(source, i * Long.BYTES, pool[i % pool.length]);
        }

        assertThat(new Lz4Words().compress(source, 0, source.length, Long.BYTES, new byte[9_000], 0))
                .isBetween(3_000, 3_100);
    }

    static IntStream seeds() {
        return IntStream.range(0, 300);
    }
}
