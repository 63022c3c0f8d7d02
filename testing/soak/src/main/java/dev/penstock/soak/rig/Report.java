package dev.penstock.soak.rig;

import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** What a run saw, and the rules that it found broken. Thread-safe. */
public final class Report {
    private static final int MAX_FAULTS_SHOWN = 20;

    private final Consumer<String> out;
    private final Set<String> faults = new LinkedHashSet<>();

    public Report(Consumer<String> out) {
        this.out = out;
    }

    @FormatMethod
    public void say(String format, Object... values) {
        out.accept(String.format(Locale.ROOT, format, values));
    }

    public synchronized void fault(String fault) {
        if (faults.add(fault) && faults.size() <= MAX_FAULTS_SHOWN) {
            say("FAULT: %s", fault);
        }
    }

    public void require(boolean holds, String faultOtherwise) {
        if (!holds) {
            fault(faultOtherwise);
        }
    }

    public synchronized List<String> faults() {
        return List.copyOf(faults);
    }
}
