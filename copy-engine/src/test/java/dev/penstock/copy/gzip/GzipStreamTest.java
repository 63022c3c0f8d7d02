package dev.penstock.copy.gzip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.ExtraField;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.io.function.IOSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the decompressor to zlib, on seeded random content. */
class GzipStreamTest {
    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatZlibWritesComesBackInReadsOfAnySize(int seed) throws IOException {
        Random random = new Random(seed);
        var content = new ByteArrayOutputStream();
        var file = new ByteArrayOutputStream();
        for (int members = 1 + random.nextInt(3); members > 0; members--) {
            byte[] member = content(random, random.nextInt(1 << random.nextInt(21)));
            content.write(member);
            file.write(gzip(member, random));
        }
        file.write(new byte[random.nextBoolean() ? 0 : random.nextInt(100)]);

        InputStream dribbling = new ByteArrayInputStream(file.toByteArray()) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1 + random.nextInt(1 << seed % 18)));
            }
        };
        assertThat(new GzipStream(dribbling).readAllBytes()).isEqualTo(content.toByteArray());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damageThatZlibFindsIsFoundAndNothingElse(int seed) throws IOException {
        Random random = new Random(seed);
        byte[] file = gzip(content(random, 1 + random.nextInt(3000)), random);
        for (int trial = 0; trial < 100; trial++) {
            byte[] damaged = file.clone();
            damaged[10 + random.nextInt(file.length - 10)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            Optional<byte[]> byZlib = read(() -> GzipCompressorInputStream.builder()
                    .setByteArray(damaged)
                    .setDecompressConcatenated(true)
                    .get());
            assertThat(read(() -> new GzipStream(new ByteArrayInputStream(damaged)))
                            .orElse(null))
                    .isEqualTo(byZlib.orElse(null));
        }
    }

    @Test
    void aFileThatIsCutAtAnyByteIsAnError() throws IOException {
        Random random = new Random(1);
        for (int files = 0; files < 10; files++) {
            byte[] file = gzip(content(random, 1000), random);
            for (int length = 0; length < file.length; length++) {
                byte[] cut = Arrays.copyOf(file, length);
                assertThatIOException().isThrownBy(() -> new GzipStream(new ByteArrayInputStream(cut)).readAllBytes());
            }
        }
    }

    @Test
    void aHeaderMayHaveEveryOptionalField() throws IOException {
        GzipParameters header = new GzipParameters();
        header.setFileName("trips.csv");
        header.setComment("Of March");
        header.setHeaderCRC(true);
        header.setExtraField(new ExtraField().addSubField("BC", new byte[] {0, 7}));
        var file = new ByteArrayOutputStream();
        try (var out = new GzipCompressorOutputStream(file, header)) {
            out.write("a,b".getBytes(UTF_8));
        }

        assertThat(new GzipStream(new ByteArrayInputStream(file.toByteArray()))).hasContent("a,b");
    }

    /** Bytes of very uneven frequency, which get long codes, mixed with repeats at every distance. */
    private static byte[] content(Random random, int length) {
        byte[] content = new byte[length];
        int skew = random.nextInt(4);
        int repeatOneIn = 1 + random.nextInt(50);
        for (int at = 0; at < length; ) {
            if (at > 0 && random.nextInt(repeatOneIn) == 0) {
                int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(16)));
                for (int end = Math.min(length, at + random.nextInt(1 << random.nextInt(10))); at < end; at++) {
                    content[at] = content[at - distance];
                }
            } else {
                content[at++] = (byte) (skew == 0 ? random.nextInt() : skew * skew * random.nextExponential());
            }
        }
        return content;
    }

    /** Compresses at a random level and strategy, with flushes that end blocks early and add empty ones. */
    private static byte[] gzip(byte[] content, Random random) throws IOException {
        var file = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(file, true) {
            {
                def.setLevel(random.nextInt(10));
                def.setStrategy(random.nextInt(4) == 0 ? Deflater.HUFFMAN_ONLY : Deflater.DEFAULT_STRATEGY);
            }
        }) {
            for (int at = 0, length; at < content.length; at += length) {
                length = Math.min(content.length - at, 1 + random.nextInt(1 << random.nextInt(20)));
                out.write(content, at, length);
                out.flush();
            }
        }
        return file.toByteArray();
    }

    private static Optional<byte[]> read(IOSupplier<InputStream> open) {
        try (InputStream content = open.get()) {
            return Optional.of(content.readAllBytes());
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }
}
