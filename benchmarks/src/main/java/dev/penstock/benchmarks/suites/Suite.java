package dev.penstock.benchmarks.suites;

import java.util.List;

/**
 * Measurements that share a daemon, and make one table of the report.
 *
 * @param name its name on the command line
 * @param heading the table's first line, in Markdown
 */
public record Suite(String name, String heading, List<Measurement> measurements) {
    /** What prints one line of the table, or a few. */
    public record Measurement(String name, Body body) {}

    public interface Body {
        void run(Rig rig) throws Exception;
    }
}
