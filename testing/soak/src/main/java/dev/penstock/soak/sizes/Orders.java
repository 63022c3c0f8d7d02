package dev.penstock.soak.sizes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Writes made-up orders quickly, and keeps the sums that a table of them must have. */
final class Orders {
    static final String COLUMNS = "id INT, amount INT, price FLOAT, placed TIMESTAMP, city VARCHAR, note VARCHAR";

    private static final int VARIETY = 50_000;
    private static final List<String> CITIES = List.of("Oslo", "Lima", "Cairo", "Perth", "Quito", "Seoul");

    /** How rows are spelt: what comes before the id, and a pattern for the rest. */
    enum Spelling {
        CSV("", ",%d,%d.%d,2026-03-%02d 08:15:00,%s,%s\n"),
        JSON(
                "{\"id\":",
                ",\"amount\":%d,\"price\":%d.%d,\"placed\":\"2026-03-%02d 08:15:00\",\"city\":\"%s\",\"note\":\"%s\"}\n");

        private final String head;
        private final String tail;

        Spelling(String head, String tail) {
            this.head = head;
            this.tail = tail;
        }
    }

    private record Tail(byte[] bytes, int amount, int noteLength) {}

    private final byte[] head;
    private final List<Tail> tails = new ArrayList<>();
    private long rows;
    private long amounts;
    private long noteLengths;

    /** Notes are of random length, up to a limit. */
    static Orders ordinary(Spelling spelling) {
        return new Orders(spelling, VARIETY, 1, 100);
    }

    Orders(Spelling spelling, int variety, int shortestNote, int longestNote) {
        head = spelling.head.getBytes(UTF_8);
        var random = new Random(1);
        while (tails.size() < variety) {
            int amount = random.nextInt(1000);
            byte[] noise = new byte[random.nextInt(shortestNote, longestNote + 1)];
            random.nextBytes(noise);
            String note = Base64.getEncoder().encodeToString(noise).substring(0, noise.length);
            String tail = String.format(
                    Locale.ROOT,
                    spelling.tail,
                    amount,
                    random.nextInt(10_000),
                    random.nextInt(100),
                    random.nextInt(1, 29),
                    CITIES.get(random.nextInt(CITIES.size())),
                    note);
            tails.add(new Tail(tail.getBytes(UTF_8), amount, note.length()));
        }
    }

    /** Writes one row, and gives its size. */
    int writeRow(OutputStream out) throws IOException {
        Tail tail = tails.get((int) (rows % tails.size()));
        byte[] id = Long.toString(++rows).getBytes(UTF_8);
        amounts += tail.amount();
        noteLengths += tail.noteLength();
        out.write(head);
        out.write(id);
        out.write(tail.bytes());
        return head.length + id.length + tail.bytes().length;
    }

    /** Writes rows until they come to this size. */
    void write(OutputStream out, long bytes) throws IOException {
        for (long written = 0; written < bytes; ) {
            written += writeRow(out);
        }
    }

    long rows() {
        return rows;
    }

    /** Requires that a table has all that was written, and no more. */
    void check(Bench bench, String table) throws IOException, InterruptedException {
        bench.expect(
                "SELECT COUNT(*), SUM(id), SUM(amount), SUM(LENGTH(note)) FROM " + table,
                rows,
                rows * (rows + 1) / 2,
                amounts,
                noteLengths);
    }
}
