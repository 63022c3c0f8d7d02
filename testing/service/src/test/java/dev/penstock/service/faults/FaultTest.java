package dev.penstock.service.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.penstock.service.faults.SimulatedDisk.Luck;
import dev.penstock.service.faults.Step.Kind;
import dev.penstock.store.commit.Committer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

/** Fails every step of an operation in turn, and holds the table and its history to an oracle of its own. */
class FaultTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final Logger COMMITTER_LOG = (Logger) LoggerFactory.getLogger(Committer.class);

    enum Aftermath {
        /** The step fails, and the process goes on. */
        ERROR,
        /** The process dies at the step, and starts again. */
        KILL,
        /** The machine dies at the step, and loses some or all of what was not synced. */
        POWER_CUT
    }

    @TempDir
    Path scratch;

    /** It would warn of each of the hundreds of faults. */
    @BeforeAll
    static void quietenCommitter() {
        COMMITTER_LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreCommitter() {
        COMMITTER_LOG.setLevel(null);
    }

    @ParameterizedTest
    @MethodSource("dev.penstock.service.faults.Operation#all")
    void whicheverStepFailsNothingIsLostDoubledOrLeftBehind(Operation operation) throws IOException {
        Machine ready = operation.prepare(scratch);
        List<Step> steps = stepsOf(operation, ready);
        assertThat(steps).extracting(Step::kind).contains(Kind.COMMIT, Kind.REPLY);

        for (Step step : steps) {
            for (Aftermath aftermath : Aftermath.values()) {
                assertThatCode(() -> failAt(step, aftermath, operation, ready))
                        .as("%s at %s, with seed %d", aftermath, step, SEED)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void aWriterThatFreezesAtAnyStepAndIsCleanedUpCannotCommitAndItsFilesLoadAgain() throws IOException {
        Operation load = Operation.LOAD;
        Machine ready = load.prepare(scratch);
        List<Step> steps = stepsOf(load, ready).stream()
                .filter(step -> step.subject().startsWith("/tables"))
                .toList();
        assertThat(steps).isNotEmpty();

        for (Step step : steps) {
            try (Machine machine = ready.copy();
                    Node other = machine.anotherNode()) {
                machine.node().steps.before(step, () -> {
                    other.cleanUp();
                    assertThat(machine.strayFiles())
                            .as("cleaned up at %s", step)
                            .isEmpty();
                });

                assertThatThrownBy(() -> load.finish(machine.node(), 0), "woken at %s", step)
                        .hasMessageContaining("its lease was revoked");
                assertThat(Contents.of(other)).isEqualTo(load.before());

                other.loadBatch();
                assertThat(Contents.of(other)).isEqualTo(load.after());
                assertThat(machine.strayFiles()).isEmpty();
            }
        }
    }

    /** One sync of a folder covers all the names in it, so a folder's syncs are taken out together. */
    @Test
    void takingOutAnySyncOfALoadIsCaught() throws IOException {
        Machine ready = Operation.LOAD.prepare(scratch);
        List<Step> syncs = stepsOf(Operation.LOAD, ready).stream()
                .filter(step ->
                        step.kind() == Kind.SYNC_FILE || (step.kind() == Kind.SYNC_FOLDER && step.occurrence() == 1))
                .toList();
        assertThat(syncs).extracting(Step::kind).containsOnly(Kind.SYNC_FILE, Kind.SYNC_FOLDER);
        cutPowerAfterEachAction(Operation.LOAD, ready, step -> false);

        for (Step sync : syncs) {
            Predicate<Step> leftOut = sync.kind() == Kind.SYNC_FILE
                    ? sync::equals
                    : step -> step.kind() == sync.kind() && step.subject().equals(sync.subject());
            assertThatThrownBy(() -> cutPowerAfterEachAction(Operation.LOAD, ready, leftOut), "without %s", sync);
        }
    }

    @Test
    void aSegmentThatWasCleanedUpStaysDeletedAfterAPowerCut() throws IOException {
        try (Machine machine = Operation.DELETE.prepare(scratch).copy()) {
            Operation.DELETE.finish(machine.node(), 0);

            machine.cutPower(Luck.none());

            assertThat(machine.strayFiles()).isEmpty();
        }
    }

    /** Those of a run with no fault. */
    private static List<Step> stepsOf(Operation operation, Machine ready) throws IOException {
        try (Machine machine = ready.copy()) {
            operation.finish(machine.node(), 0);
            return machine.node().steps.taken();
        }
    }

    private static void failAt(Step step, Aftermath aftermath, Operation operation, Machine ready) throws IOException {
        try (Machine machine = ready.copy()) {
            Node failing = machine.node();
            failing.steps.before(step, () -> {
                if (aftermath != Aftermath.ERROR) {
                    failing.steps.die();
                }
                throw new IOException("Failed on purpose");
            });
            int done = operation.attempt(failing);
            assertThat(failing.steps.wasInterrupted())
                    .as("the step was reached")
                    .isTrue();

            if (aftermath == Aftermath.KILL) {
                machine.restart();
            } else if (aftermath == Aftermath.POWER_CUT) {
                Random dice =
                        new Random(new SplittableRandom(SEED + step.toString().hashCode()).nextLong());
                machine.cutPower(new Luck(dice.nextDouble(), dice));
            }
            recover(operation, done, machine);
        }
    }

    /** Cuts the power after each of the actions in turn, with no other fault. */
    private static void cutPowerAfterEachAction(Operation operation, Machine ready, Predicate<Step> leftOut)
            throws IOException {
        for (int done = operation.actions().size(); done > 0; done--) {
            try (Machine machine = ready.copy()) {
                machine.node().steps.leaveOut(leftOut);
                IOConsumer.forEach(operation.actions().subList(0, done), action -> action.accept(machine.node()));
                machine.cutPower(Luck.none());
                recover(operation, done, machine);
            }
        }
    }

    /** The last power cut shows up whatever the fault left unsynced and the retry took for safe. */
    private static void recover(Operation operation, int done, Machine machine) throws IOException {
        Contents found = Contents.of(machine.node());
        if (done == operation.actions().size()) {
            assertThat(found).as("once acknowledged").isEqualTo(operation.after());
        } else {
            assertThat(found).as("after the fault").isIn(operation.before(), operation.after());
        }
        machine.node().cleanUp();
        assertThat(machine.strayFiles()).as("stray after the fault").isEmpty();

        operation.finish(machine.node(), done);
        machine.cutPower(Luck.none());
        machine.node().cleanUp();

        assertThat(Contents.of(machine.node())).as("after the retry").isEqualTo(operation.after());
        assertThat(machine.node().store.waiting().backlogs()).as("still queued").isEmpty();
        assertThat(machine.strayFiles()).as("stray after the retry").isEmpty();
    }
}
