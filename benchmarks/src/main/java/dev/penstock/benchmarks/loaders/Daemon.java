package dev.penstock.benchmarks.loaders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.benchmarks.data.Folders;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Launcher;
import dev.penstock.testdaemon.ProcessUsage;
import dev.penstock.testdaemon.Row;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.snowflake.client.api.driver.SnowflakeDriver;

/** The real daemon, started by its launcher on a new data folder, with default settings but for those given. */
public final class Daemon implements AutoCloseable {
    private static final Pattern COMMITTED = Pattern.compile(" INFO +(\\S+): (.* from .*)");
    private static final Pattern FILES = Pattern.compile("([\\d,]+) files? (PARTIALLY_)?LOADED");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Held here, since a logger that is collected forgets its level. */
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake");

    private final Map<String, Semaphore> committedFiles = new ConcurrentHashMap<>();
    private final LongConsumer peakMemory;
    private final Launcher launcher;
    private final DaemonProcess process;

    /** On closing, it tells the most memory that it has had resident. */
    public Daemon(Path folder, Path landing, String settings, String javaOptions, LongConsumer peakMemory)
            throws IOException, InterruptedException {
        this.peakMemory = peakMemory;
        Path config = Files.writeString(
                Folders.fresh(folder).resolve("penstock.yml"),
                "server: {port: 0}\nlocal-roots: [" + DuckDb.literal(landing) + "]\n" + settings);
        launcher = new Launcher(Path.of("bin/penstock"), config, javaOptions);
        process = launcher.serve(this::hear);
        process.awaitListening();
    }

    public Launcher launcher() {
        return launcher;
    }

    public DaemonProcess process() {
        return process;
    }

    public List<Row> sql(String statement) throws IOException, InterruptedException {
        return process.sql(statement);
    }

    public List<String> fingerprint(String table, Job job) throws IOException, InterruptedException {
        return sql(Statements.fingerprint(table, job)).get(0).texts();
    }

    /** Posts JSON, and gives the body of the reply. */
    public InputStream post(String path, Object body, String accept) throws IOException, InterruptedException {
        HttpResponse<InputStream> reply = HTTP.send(
                HttpRequest.newBuilder(process.address().resolve(path))
                        .headers("Authorization", "Bearer " + process.token(), "Accept", accept)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        if (reply.statusCode() != 200) {
            throw new IOException(path + " failed: " + new String(reply.body().readAllBytes(), UTF_8));
        }
        return reply.body();
    }

    /** Through Snowflake's driver, which these settings and the script's variables keep from asking any other host. */
    public Connection connect() throws IOException, InterruptedException, SQLException {
        requireNonNull(System.getenv("GOOGLE_CLOUD_PROJECT"), "Start this with benchmarks/run.");
        DRIVER_LOG.setLevel(Level.WARNING);
        Properties login = new Properties();
        login.putAll(Map.of("user", "admin", "password", process.token(), "db", "MAIN", "schema", "PUBLIC"));
        return new SnowflakeDriver()
                .connect(
                        "jdbc:snowflake://" + process.address().getAuthority()
                                + "/?ssl=off&account=penstock&disablePlatformDetection=true&disableOCSPChecks=true",
                        login);
    }

    /** The daemon logs a line after each commit. Waiting on those costs it nothing, as polling would. */
    public void awaitCommits(String pipe, int files) throws InterruptedException {
        if (!committedBy(pipe).tryAcquire(files, PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException("Pipe " + pipe + " has not loaded its " + files + " files.");
        }
    }

    public void awaitQueued(String pipe, int files) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> process.metrics().sum("penstock_pending_files", pipe.toUpperCase(Locale.ROOT)) == files);
    }

    /** Until compaction, which starts a round every 10 seconds, has nothing left to do. */
    public void awaitRest() {
        AtomicReference<Duration> last = new AtomicReference<>(process.processorTime());
        await().atMost(PATIENCE).pollInterval(Duration.ofSeconds(11)).until(() -> {
            Duration now = process.processorTime();
            return now.minus(last.getAndSet(now)).toMillis() < 1000;
        });
    }

    @Override
    public void close() throws IOException {
        try (process) {
            if (ProcessUsage.isKnown()) {
                peakMemory.accept(process.usage().peakResidentBytes());
            }
        }
    }

    private Semaphore committedBy(String pipe) {
        return committedFiles.computeIfAbsent(
                pipe.replaceFirst(".*[.]", "").toUpperCase(Locale.ROOT), name -> new Semaphore(0));
    }

    private void hear(String line) {
        Matcher commit = COMMITTED.matcher(line);
        if (commit.find()) {
            FILES.matcher(commit.group(2))
                    .results()
                    .forEach(files -> committedBy(commit.group(1))
                            .release(Integer.parseInt(files.group(1).replace(",", ""))));
        } else if ((line.contains(" WARN ") || line.contains("ERROR")) && !line.contains("PARTIALLY_LOADED")) {
            System.err.println(line);
        }
    }
}
