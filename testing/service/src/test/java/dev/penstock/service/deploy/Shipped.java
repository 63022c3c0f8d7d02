package dev.penstock.service.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.yaml.snakeyaml.Yaml;

/** The files that ship beside the daemon. */
final class Shipped {
    static final Path TOP = Path.of("../..").toAbsolutePath().normalize();
    static final ObjectMapper JSON = new ObjectMapper();

    private Shipped() {}

    static String text(String name) throws IOException {
        return Files.readString(TOP.resolve(name));
    }

    static JsonNode yaml(String name) throws IOException {
        return JSON.valueToTree(new Yaml().<Object>load(text(name)));
    }

    static JsonNode rules() throws IOException {
        return yaml("dashboards/alerts.yml");
    }

    /** With the values that Grafana would give its variables. */
    static List<String> panelQueries() throws IOException {
        return JSON.readTree(text("dashboards/penstock.json")).findValuesAsText("expr").stream()
                .map(query ->
                        query.replace("$job", "penstock").replace("$pipe", ".*").replace("$__rate_interval", "5m"))
                .toList();
    }

    static String scalingQuery() throws IOException {
        return yaml("deploy/kubernetes/scaling.yml").findValue("query").asText();
    }
}
