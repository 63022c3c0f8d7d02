package dev.penstock.testdaemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One life of the daemon, seen through its output, its HTTP port and the operating system. */
public final class DaemonProcess implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern LISTENING = Pattern.compile("listening on (http://[\\d.:]+)");
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Process process;
    private final String token;
    private final CompletableFuture<URI> url = new CompletableFuture<>();

    DaemonProcess(Process process, String token, Consumer<String> log) {
        this.process = process;
        this.token = token;
        var reader = new Thread(() -> readOutput(log), "daemon-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** The daemon answered a request with an error. A daemon that is gone gives an IOException instead. */
    public static final class Refusal extends RuntimeException {
        private final int status;

        private Refusal(String message, int status) {
            super(message);
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public boolean isListening() {
        return url.isDone() && isAlive();
    }

    public void awaitListening() throws IOException, InterruptedException {
        address();
    }

    public List<Row> sql(String statement) throws IOException, InterruptedException {
        String body = JSON.createObjectNode().put("statement", statement).toString();
        String reply = send(
                statement,
                request("/api/v2/statements")
                        .header("Authorization", "Bearer " + token)
                        .POST(HttpRequest.BodyPublishers.ofString(body)));
        JsonNode result = JSON.readTree(reply);
        String more = result.path("statementStatusUrl").asText();
        while (!result.has("data")) {
            result = fetch(statement, more + "?wait=30000");
        }
        List<Row> rows = new ArrayList<>();
        for (int partition = 0;
                partition < result.at("/resultSetMetaData/partitionInfo").size();
                partition++) {
            (partition == 0 ? result : fetch(statement, more + "?partition=" + partition))
                    .get("data")
                    .forEach(values -> rows.add(Row.of(values)));
        }
        return rows;
    }

    public Metrics metrics() throws IOException, InterruptedException {
        return new Metrics(send("GET /metrics", request("/metrics")));
    }

    public ProcessUsage usage() throws IOException {
        return ProcessUsage.of(process.pid());
    }

    public Duration processorTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** The size of the objects that are still reachable. Counting them costs the daemon a full collection. */
    public long liveHeapBytes() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Matcher total = Pattern.compile("(?m)^Total +\\d+ +(\\d+)").matcher(output);
        if (!total.find()) {
            throw new IOException("jcmd did not count the heap: " + output);
        }
        return Long.parseLong(total.group(1));
    }

    /** Stops every thread at once, as a suspended machine or a long pause would. */
    public void freeze() throws IOException, InterruptedException {
        signal("STOP");
    }

    public void thaw() throws IOException, InterruptedException {
        signal("CONT");
    }

    /** As {@code kill -9}. */
    public void kill() {
        Launcher.kill(process);
    }

    /** Sends SIGTERM, and waits for the end. */
    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }

    private JsonNode fetch(String statement, String path) throws IOException, InterruptedException {
        return JSON.readTree(send(statement, request(path).header("Authorization", "Bearer " + token)));
    }

    private void signal(String name) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("The daemon could not be sent SIG" + name + ".");
        }
    }

    private void readOutput(Consumer<String> log) {
        String last = "";
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                log.accept(line);
                last = line;
                Matcher listening = LISTENING.matcher(line);
                if (listening.find()) {
                    url.complete(URI.create(listening.group(1)));
                }
            }
            throw new EOFException("The daemon ended. Its last line: " + last);
        } catch (IOException e) {
            url.completeExceptionally(e);
        }
    }

    public String token() {
        return token;
    }

    public URI address() throws IOException, InterruptedException {
        try {
            return url.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("The daemon did not start.", e);
        }
    }

    private HttpRequest.Builder request(String path) throws IOException, InterruptedException {
        URI address = address();
        // Its port may be another program's by now.
        if (!isAlive()) {
            throw new IOException("The daemon has ended, with status " + process.exitValue() + ".");
        }
        return HttpRequest.newBuilder(address.resolve(path)).timeout(PATIENCE);
    }

    private static String send(String what, HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() / 100 != 2) {
            throw new Refusal(what + " failed: " + reply.body(), reply.statusCode());
        }
        return reply.body();
    }
}
