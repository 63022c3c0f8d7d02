package dev.penstock.soak.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.Random;

/** Gives the bytes of generated files. Thread-safe. */
public final class Contents {
    private static final String PARQUET_FROM_JSON = "COPY (FROM read_json('%s', format = 'newline_delimited')) TO '%s'";

    private Contents() {}

    public static byte[] of(DataFile file) throws IOException {
        byte[] plain = switch (file.feed()) {
            case CSV, REPLACED -> text(file, "", ",", ",", ",", ",\"", "\"\n");
            case JSON -> json(file);
            case PARQUET -> parquet(json(file));
        };
        return file.gzipped() ? gzip(plain) : plain;
    }

    private static byte[] json(DataFile file) {
        return text(file, "{\"file_id\":", ",\"version\":", ",\"line\":", ",\"reading\":", ",\"padding\":\"", "\"}\n");
    }

    /** Takes what stands before each of a row's five values, and after the last. */
    private static byte[] text(DataFile file, String... joints) {
        var random = new Random(file.id());
        byte[] noise = new byte[file.padding()];
        var text = new StringBuilder();
        for (int line = 1; line <= file.rows(); line++) {
            random.nextBytes(noise);
            Object reading = file.bad() && line == file.rows() ? "\"none\"" : file.reading(line);
            String padding = Base64.getEncoder().encodeToString(noise).substring(0, file.padding());
            List<Object> values = List.of(file.id(), file.version(), line, reading, padding);
            for (int column = 0; column < values.size(); column++) {
                text.append(joints[column]).append(values.get(column));
            }
            text.append(joints[values.size()]);
        }
        return text.toString().getBytes(UTF_8);
    }

    private static byte[] parquet(byte[] json) throws IOException {
        Path source = Files.write(Files.createTempFile("rows", ".json"), json);
        Path target = Path.of(source + ".parquet");
        var settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = duckDb.createStatement()) {
            statement.execute(PARQUET_FROM_JSON.formatted(source, target));
            return Files.readAllBytes(target);
        } catch (SQLException e) {
            throw new IOException(e);
        } finally {
            Files.delete(source);
            Files.deleteIfExists(target);
        }
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new QuickGzip(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
