package dev.penstock.benchmarks.suites;

import java.util.List;

/** Measurements that share a daemon, and make one table of the report. */
public interface Suite {
    /** Its name on the command line. */
    String name();

    /** The table's first line, in Markdown. */
    String heading();

    List<Measurement> measurements();

    /** What prints one line of the table, or a few. */
    record Measurement(String name, Body body) {}

    interface Body {
        void run(Rig rig) throws Exception;
    }
}
