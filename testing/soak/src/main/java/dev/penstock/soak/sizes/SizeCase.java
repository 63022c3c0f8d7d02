package dev.penstock.soak.sizes;

import dev.penstock.soak.rig.Rig;
import dev.penstock.testdaemon.DaemonProcess;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The inputs that break loaders by their size alone. */
public enum SizeCase {
    CSV,
    GZIP_JSON,
    KILL,
    OPEN_QUOTE,
    JSON_ARRAY,
    LONG_ROWS,
    MANY_COLUMNS,
    LONG_HISTORY,
    NEIGHBOURS;

    public static SizeCase named(String argument) {
        return Stream.of(values())
                .filter(sizeCase -> sizeCase.argument().equals(argument))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The cases are "
                        + Stream.of(values()).map(SizeCase::argument).toList() + "."));
    }

    /** Each case has a daemon of its own, whose files are deleted before the next. */
    public static void runInFull(Rig rig, List<SizeCase> cases) throws IOException, InterruptedException {
        for (SizeCase sizeCase : cases) {
            try (var bench = new Bench(rig, true)) {
                sizeCase.run(bench);
            } catch (DaemonProcess.Refusal e) {
                rig.report().fault(String.valueOf(e.getMessage()));
            }
        }
    }

    public void run(Bench bench) throws IOException, InterruptedException {
        bench.report().say("%s", argument());
        Bench.Action action = switch (this) {
            case CSV -> new LargeFiles(bench)::csv;
            case GZIP_JSON -> new LargeFiles(bench)::gzipJson;
            case KILL -> new LargeFiles(bench)::killHalfWay;
            case OPEN_QUOTE -> new LargeFiles(bench)::openQuote;
            case JSON_ARRAY -> new LargeFiles(bench)::jsonArray;
            case LONG_ROWS -> new LargeFiles(bench)::longRows;
            case MANY_COLUMNS -> new ManyFiles(bench)::manyColumns;
            case LONG_HISTORY -> new ManyFiles(bench)::longHistory;
            case NEIGHBOURS -> new Neighbours(bench)::run;
        };
        action.run();
        bench.requireBoundedMemory();
    }

    private String argument() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
