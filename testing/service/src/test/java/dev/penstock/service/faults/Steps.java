package dev.penstock.service.faults;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.function.IORunnable;

/** Notes the steps that one process takes, and brings about what a test has planned for them. */
final class Steps {
    private final List<Step> taken = new ArrayList<>();
    private final Map<Step, IORunnable> planned = new HashMap<>();
    private Predicate<Step> leftOut = step -> false;
    private boolean dead;
    private boolean interrupted;

    /** Forgets the steps so far, which no test had the chance to plan for. */
    synchronized void begin() {
        taken.clear();
    }

    synchronized boolean wasInterrupted() {
        return interrupted;
    }

    synchronized List<Step> taken() {
        return List.copyOf(taken);
    }

    /** Runs the interruption just before the step, which fails if that throws. Other threads' steps wait for it. */
    synchronized void before(Step step, IORunnable interruption) {
        planned.put(step, interruption);
    }

    /** Makes steps seem to succeed and do nothing, as if the product did not take them. */
    synchronized void leaveOut(Predicate<Step> steps) {
        leftOut = steps;
    }

    /** From now on, nothing that the process does has any effect. */
    synchronized void die() {
        dead = true;
    }

    synchronized void take(Step.Kind kind, String subject, IORunnable effect) throws IOException {
        if (dead) {
            throw new IOException("The process is dead");
        }
        long earlier = taken.stream()
                .filter(step -> step.kind() == kind && step.subject().equals(subject))
                .count();
        Step step = new Step(kind, subject, (int) earlier + 1);
        taken.add(step);
        if (planned.containsKey(step)) {
            interrupted = true;
            planned.get(step).run();
        }
        if (!leftOut.test(step)) {
            effect.run();
        }
    }
}
