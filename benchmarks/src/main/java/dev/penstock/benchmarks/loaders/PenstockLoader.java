package dev.penstock.benchmarks.loaders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The real daemon with its default settings, started by its launcher and driven over HTTP. */
public final class PenstockLoader implements Loader, AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern LISTENING = Pattern.compile("listening on (http://[\\d.:]+)");
    private static final Pattern COMMITTED = Pattern.compile("; ([\\d,]+) rows? from");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String token = UUID.randomUUID().toString();
    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private final Process daemon;
    private final URI statements;
    private int run;

    public PenstockLoader(Path launcher, Path folder) throws IOException, InterruptedException {
        Path config = Files.writeString(folder.resolve("penstock.yml"), "server: {port: 0}\nlocal-roots: [.]\n");
        ProcessBuilder command = new ProcessBuilder(launcher.toString(), "serve", "--config", config.toString())
                .redirectErrorStream(true);
        command.environment().put("PENSTOCK_TOKEN", token);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        daemon = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::destroy));
        Thread reader = new Thread(() -> daemon.inputReader(UTF_8).lines().forEach(log::add));
        reader.setDaemon(true);
        reader.start();
        Matcher listening = LISTENING.matcher("");
        while (!listening.find()) {
            listening.reset(nextLogLine());
        }
        statements = URI.create(listening.group(1) + "/api/v2/statements");
    }

    /** The time runs from before the pipe exists, so it includes listing and queueing as well. */
    @Override
    public Duration load(DataSet data) throws IOException, InterruptedException {
        // As the peer does, so that both write into pages that the system has used before.
        for (JsonNode segment : run == 0 ? JSON.createArrayNode() : segments()) {
            Files.delete(Path.of(segment.get(0).asText()));
        }
        run++;
        sql("CREATE TABLE " + table() + " (" + Field.definitions(data.fields()) + ")");
        sql("CREATE STAGE landing_" + run + " URL = 'file://" + data.folder().getFileName() + "/'");
        log.clear();
        long start = System.nanoTime();
        sql("CREATE OR REPLACE PIPE trips AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO " + table()
                + " FROM @landing_" + run + " FILE_FORMAT = (SKIP_HEADER = 1)");
        // The daemon logs a line after each commit. Waiting on those costs it nothing, as polling would.
        long rows = 0;
        while (rows < data.rows()) {
            Matcher loaded = COMMITTED.matcher(nextLogLine());
            rows += loaded.find() ? Long.parseLong(loaded.group(1).replace(",", "")) : 0;
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    @Override
    public List<String> fingerprint(DataSet data) throws IOException, InterruptedException {
        List<String> values = new ArrayList<>();
        sql("SELECT " + Field.fingerprint(data.fields()) + " FROM " + table())
                .get(0)
                .forEach(value -> values.add(value.asText()));
        return values;
    }

    @Override
    public long storedBytes() throws IOException, InterruptedException {
        return segments()
                .valueStream()
                .mapToLong(segment -> segment.get(2).asLong())
                .sum();
    }

    /** The most memory that the daemon has had resident, where Linux tells. */
    public Optional<Long> peakResidentBytes() throws IOException {
        Path status = Path.of("/proc", Long.toString(daemon.pid()), "status");
        return Files.exists(status)
                ? Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith("VmHWM:"))
                        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                        .findFirst()
                : Optional.empty();
    }

    @Override
    public void close() {
        daemon.toHandle().destroy();
        daemon.onExit().join();
    }

    private JsonNode segments() throws IOException, InterruptedException {
        return sql("SHOW SEGMENTS IN TABLE " + table());
    }

    private String table() {
        return "trips_" + run;
    }

    private String nextLogLine() throws IOException, InterruptedException {
        String line = log.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (line == null
                || line.contains(" WARN ")
                || line.toUpperCase(Locale.ROOT).contains("ERROR")) {
            throw new IOException("The daemon " + (line == null ? "has gone silent." : "says: " + line));
        }
        return line;
    }

    private JsonNode sql(String statement) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(statements)
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(
                        JSON.createObjectNode().put("statement", statement).toString()))
                .build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw new IOException(statement + " failed: " + reply.body());
        }
        return JSON.readTree(reply.body()).get("data");
    }
}
