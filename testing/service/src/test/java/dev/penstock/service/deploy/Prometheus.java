package dev.penstock.service.deploy;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testservers.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A real Prometheus on loopback, which scrapes one daemon several times a second. */
final class Prometheus implements AutoCloseable {
    private static final String INSTALL = "apt-get install prometheus";
    private static final Pattern LISTENING = Pattern.compile("msg=\"Listening on\".* address=(\\S+)");

    private final Path log;
    private final Process process;

    Prometheus(Path folder, URI daemon) throws IOException {
        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 250ms}
                scrape_configs:
                  - {job_name: penstock, static_configs: [{targets: ['%s']}]}
                """.formatted(daemon.getAuthority()));
        log = folder.resolve("prometheus.log");
        process = new ProcessBuilder(
                        Programs.find("prometheus", INSTALL).toString(),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("series"),
                        "--web.listen-address=127.0.0.1:0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Runs {@code promtool}, which must succeed, and gives all that it printed. */
    static String promtool(String input, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(Programs.find("promtool", INSTALL).toString());
        builder.command().addAll(List.of(arguments));
        Process promtool = builder.directory(Shipped.TOP.toFile())
                .redirectErrorStream(true)
                .start();
        try (Writer writer = promtool.outputWriter(UTF_8)) {
            writer.write(input);
        }
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        assertThat(promtool.waitFor()).as(output).isZero();
        return output;
    }

    /** The present value of each series that a query gives. */
    List<Double> values(String query) throws IOException {
        eventually(() -> assertThat(log).content().containsPattern(LISTENING).contains("Server is ready"));
        String address = LISTENING
                .matcher(Files.readString(log))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        URI request = URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
        try (InputStream reply = request.toURL().openStream()) {
            return Shipped.JSON
                    .readTree(reply)
                    .at("/data/result")
                    .valueStream()
                    .map(series -> Double.valueOf(series.at("/value/1").asText()))
                    .toList();
        }
    }

    void awaitValues(String query, Double... values) {
        eventually(() -> assertThat(values(query)).as(query).containsExactly(values));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
