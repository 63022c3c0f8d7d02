package dev.penstock.soak.writers;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Writes a file in parts, with a pause of 1.2 to 3 seconds after each but the last. */
final class PausingWriter {
    private PausingWriter() {}

    /**
     * Gives the number of pauses that fell inside a record, which is most of them.
     *
     * @param holdOpen false to close the file after each part
     */
    static int write(Path file, byte[] content, boolean holdOpen, RandomGenerator random)
            throws IOException, InterruptedException {
        int[] lineEnds = IntStream.range(0, content.length - 1)
                .filter(at -> content[at] == '\n')
                .toArray();
        int[] cuts = random.ints(0, lineEnds.length)
                .distinct()
                .limit(random.nextInt(1, 3))
                .sorted()
                .map(line -> lineEnds[line] + (random.nextInt(4) == 0 ? 1 : -random.nextInt(1, 10)))
                .toArray();
        try (OutputStream held = holdOpen ? Files.newOutputStream(file) : OutputStream.nullOutputStream()) {
            int from = 0;
            for (int to : IntStream.concat(IntStream.of(cuts), IntStream.of(content.length))
                    .toArray()) {
                if (from > 0) {
                    Thread.sleep(random.nextInt(1200, 3000));
                }
                byte[] part = Arrays.copyOfRange(content, from, to);
                if (holdOpen) {
                    held.write(part);
                } else {
                    Files.write(file, part, CREATE, APPEND);
                }
                from = to;
            }
        }
        return (int) IntStream.of(cuts).filter(cut -> content[cut - 1] != '\n').count();
    }
}
