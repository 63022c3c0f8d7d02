package dev.penstock.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/** The folder of data sets. Each is written when it is first asked for, and kept for later runs. */
public final class Landing {
    private static final int BUFFER_SIZE = 1 << 16;

    private final Path root;

    public Landing(Path root) {
        this.root = root;
    }

    public enum Packing {
        PLAIN(""),
        GZIP(".gz"),
        ZSTD(".zst");
        private final String suffix;

        Packing(String suffix) {
            this.suffix = suffix;
        }

        private OutputStream around(OutputStream out) throws IOException {
            return switch (this) {
                case PLAIN -> out;
                case GZIP -> new GZIPOutputStream(out, BUFFER_SIZE);
                case ZSTD -> new ZstdOutputStream(out);
            };
        }
    }

    public interface Conversion {
        void writeInto(Path folder) throws Exception;
    }

    /** Files that each end with the row that takes them past the size. */
    public DataSet text(String name, Rows rows, int files, long bytesPerFile, Packing packing) throws Exception {
        return once(name, rows.format(), rows.fields(), folder -> {
            Size size = new Size(0, 0);
            for (int number = 0; number < files; number++) {
                Path file = folder.resolve(String.format(
                        Locale.ROOT,
                        "%06d.%s%s",
                        number,
                        rows.format().name().toLowerCase(Locale.ROOT),
                        packing.suffix));
                try (var out = new BufferedOutputStream(packing.around(Files.newOutputStream(file)), BUFFER_SIZE)) {
                    size = size.plus(write(rows, bytesPerFile, out));
                }
            }
            return size;
        });
    }

    /** The same rows in another format. */
    public DataSet converted(String name, DataSet source, DataSet.Format format, Conversion conversion)
            throws Exception {
        return once(name, format, source.fields(), folder -> {
            conversion.writeInto(folder);
            return new Size(source.rows(), source.textBytes());
        });
    }

    private record Size(long rows, long bytes) {
        Size plus(Size other) {
            return new Size(rows + other.rows, bytes + other.bytes);
        }
    }

    private interface Author {
        Size writeInto(Path folder) throws Exception;
    }

    private static Size write(Rows rows, long limit, OutputStream out) throws IOException {
        long bytes = write(rows.header(), out);
        long count = 0;
        for (; bytes < limit; count++) {
            bytes += write(rows.next(), out);
        }
        return new Size(count, bytes);
    }

    private static int write(String text, OutputStream out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.write(bytes);
        return bytes.length;
    }

    private DataSet once(String name, DataSet.Format format, List<Field> fields, Author author) throws Exception {
        Path folder = root.resolve(name);
        Path receipt = root.resolve(name + ".size");
        if (!Files.exists(receipt)) {
            Size size = author.writeInto(Files.createDirectories(folder));
            for (Path file : Folders.filesIn(folder)) {
                // Their write-back must not fall into a timed run, nor the daemon wait for them to stand still.
                Folders.sync(file);
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
            }
            Files.write(receipt, List.of(Long.toString(size.rows()), Long.toString(size.bytes())));
        }
        List<String> size = Files.readAllLines(receipt);
        return new DataSet(folder, format, fields, Long.parseLong(size.get(0)), Long.parseLong(size.get(1)));
    }
}
