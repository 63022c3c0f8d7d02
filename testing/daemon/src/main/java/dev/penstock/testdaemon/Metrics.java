package dev.penstock.testdaemon;

import java.util.stream.Stream;

/** One scrape of the daemon's metrics, in Prometheus's text form. */
public record Metrics(String text) {
    /** Adds up a metric's series that have these labels, each spelt as in {@code status="LOADED"}. */
    public long sum(String name, String... labels) {
        return Math.round(text.lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Stream.of(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum());
    }
}
