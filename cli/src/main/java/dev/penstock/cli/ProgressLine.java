package dev.penstock.cli;

import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.StatementControl;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A progress line on standard error, redrawn while a statement runs and cleared when it ends. */
final class ProgressLine implements AutoCloseable {
    /** Turns off line wrapping, or a narrow window would fill with copies of the line. */
    private static final String WRAP_OFF = "\033[?7l";

    private static final String WRAP_ON = "\033[?7h";
    private static final String CLEAR_LINE = "\r\033[K";

    private final Terminal terminal;
    private final long start = System.nanoTime();
    private boolean shown;

    ProgressLine(Terminal terminal) {
        this.terminal = terminal;
    }

    void show(StatementControl control) {
        if (terminal.stderrIsTty()) {
            String state = control.isCancelled()
                    ? "Canceling. Ctrl-C again stops waiting"
                    : control.progress().map(ProgressLine::describe).orElse("Running");
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
            terminal.err()
                    .append(CLEAR_LINE + WRAP_OFF + state + " (" + seconds + " s)" + WRAP_ON)
                    .flush();
            shown = true;
        }
    }

    @Override
    public void close() {
        if (shown) {
            terminal.err().append(CLEAR_LINE).flush();
        }
    }

    private static String describe(StatementControl.Progress progress) {
        String files = String.format(
                Locale.ROOT, "%,d of %s, ", progress.filesDone(), HumanText.count(progress.files(), "file"));
        if (progress instanceof StatementControl.Progress.Transfer transfer) {
            return files + HumanText.describeBytes(transfer.bytesDone()) + " of "
                    + HumanText.describeBytes(transfer.bytes());
        }
        return files + HumanText.count(((StatementControl.Progress.Load) progress).rowsRead(), "row") + " read";
    }
}
