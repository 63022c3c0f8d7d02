package dev.penstock.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/** The ways in which the same kind of rows are cut into files. */
public enum Workload {
    CSV("500 MB in 8 files", 8, 62_500_000, false),
    ONE_FILE("500 MB in 1 file", 1, 500_000_000, false),
    GZIP("500 MB in 8 gzipped files", 8, 62_500_000, true),
    SMALL_FILES("10,000 files of 17 kB", 10_000, 17_000, false);

    private final String description;
    private final int files;
    private final long bytesPerFile;
    private final boolean gzipped;

    Workload(String description, int files, long bytesPerFile, boolean gzipped) {
        this.description = description;
        this.files = files;
        this.bytesPerFile = bytesPerFile;
        this.gzipped = gzipped;
    }

    public String description() {
        return description;
    }

    /** Its name on the command line. */
    public String argument() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Writes the files and syncs them, so that their write-back does not fall into a timed run. */
    public DataSet generate(Path parent) throws IOException {
        Path folder = Files.createDirectories(parent.resolve(argument()));
        Trips trips = new Trips();
        long rows = 0;
        long csvBytes = 0;
        for (int number = 0; number < files; number++) {
            Path file = folder.resolve("trips-%05d.csv%s".formatted(number, gzipped ? ".gz" : ""));
            try (Writer out = open(file)) {
                out.write(Trips.header());
                long written = Trips.header().length();
                for (; written < bytesPerFile; rows++) {
                    String row = trips.nextRow();
                    out.write(row);
                    written += row.length();
                }
                csvBytes += written;
            }
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            // The daemon would wait for a file with a fresh date to stand still.
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
        }
        return new DataSet(folder, Trips.FIELDS, rows, csvBytes);
    }

    private Writer open(Path file) throws IOException {
        OutputStream out = Files.newOutputStream(file);
        return new BufferedWriter(
                new OutputStreamWriter(gzipped ? new GZIPOutputStream(out, 1 << 16) : out, UTF_8), 1 << 16);
    }
}
