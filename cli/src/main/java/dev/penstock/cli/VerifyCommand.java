package dev.penstock.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.verify.Verifier;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

/** The {@code penstock verify} command, which checks a store's integrity. */
@Command(name = "verify", description = "Checks segments against their checksums, and rows against the history.")
final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @ArgGroup
    StoreOptions target = new StoreOptions();

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Logging.start(Level.WARN);
        try (ReadOnlyStore store = ReadOnlyStore.open(target.find(terminal.environment()))) {
            Verifier.Summary summary = Verifier.verify(store, problem -> terminal.printMessage("Fault: " + problem));
            terminal.print("Checked " + HumanText.count(summary.segments(), "segment") + " ("
                    + HumanText.describeBytes(summary.bytes()) + ") and " + HumanText.count(summary.loads(), "load")
                    + ": " + HumanText.count(summary.problems(), "fault") + ".");
            return summary.problems() == 0 ? 0 : 1;
        }
    }
}
