package dev.penstock.soak.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.files.Feed;
import dev.penstock.soak.rig.Report;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The soak is worth no more than its checker, so each way of going wrong is put before it. */
class LedgerTest {
    private static final IdRange ALL = new IdRange(0, 10);
    private static final DataFile FILE = new DataFile(0, 1, Feed.REPLACED, false, 10, 5, false);
    private static final DataFile OVERWRITTEN = new DataFile(0, 2, Feed.REPLACED, false, 7, 5, false);
    private static final DataFile BAD = new DataFile(1, 1, Feed.CSV, false, 3, 5, true);
    private static final Sighting WHOLE = Sighting.whole(FILE);
    private static final Sighting PART = Sighting.whole(new DataFile(0, 1, Feed.REPLACED, false, 6, 5, false));
    private static final Sighting TWICE = new Sighting(0, 1, 20, 10, 2 * WHOLE.sumOfReadings(), 100);
    private static final HistoryLine LOADED = new HistoryLine(0, "LOADED", 10);

    private final Report report = new Report(line -> {});
    private final Ledger ledger = new Ledger(report);

    @BeforeEach
    void recordFile() {
        ledger.record(FILE);
    }

    @Test
    void aSoundRunHasNoFault() {
        ledger.record(BAD);
        ledger.judge(ALL, List.of());
        ledger.judge(ALL, List.of(WHOLE));
        ledger.record(OVERWRITTEN);
        assertThat(ledger.awaitedCount()).isOne();

        Ledger.Balance balance = ledger.settle(
                List.of(Sighting.whole(OVERWRITTEN)),
                List.of(
                        new HistoryLine(0, "REPLACED", 10),
                        new HistoryLine(0, "LOADED", 7),
                        new HistoryLine(1, "LOAD_FAILED", 0)));

        assertThat(balance).isEqualTo(new Ledger.Balance(2, 1, 1, 7, 0, 0));
        assertThat(ledger.awaitedCount()).isZero();
        assertThat(report.faults()).isEmpty();
    }

    static Stream<Arguments> wrongAnswers() {
        Sighting second = Sighting.whole(OVERWRITTEN);
        return Stream.of(
                Arguments.of("part of a file", List.of(List.of(PART))),
                Arguments.of("wrong values", List.of(List.of(new Sighting(0, 1, 10, 10, 1, 50)))),
                Arguments.of("rows twice", List.of(List.of(TWICE))),
                Arguments.of("two versions", List.of(List.of(WHOLE, second))),
                Arguments.of("old version come back", List.of(List.of(second), List.of(WHOLE))),
                Arguments.of("missed file 0", List.of(List.of(WHOLE), List.of())),
                Arguments.of("rows of a bad file", List.of(List.of(Sighting.whole(BAD)))),
                Arguments.of("never sent", List.of(List.of(new Sighting(9, 1, 1, 1, 1, 1)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongAnswers")
    void aWrongAnswerIsAFault(String fault, List<List<Sighting>> answers) {
        ledger.record(OVERWRITTEN);
        ledger.record(BAD);

        answers.forEach(answer -> ledger.judge(ALL, answer));

        assertThat(report.faults()).singleElement().asString().contains(fault);
    }

    static Stream<Arguments> wrongEndings() {
        return Stream.of(
                Arguments.of("Rows lost: 10.", List.of(), List.of(LOADED)),
                Arguments.of("Rows lost: 4.", List.of(PART), List.of(LOADED)),
                Arguments.of("Rows doubled: 10.", List.of(TWICE), List.of(LOADED)),
                Arguments.of("The history of", List.of(WHOLE), List.of()),
                Arguments.of("The history of", List.of(WHOLE), List.of(LOADED, LOADED)),
                Arguments.of("The history of", List.of(WHOLE), List.of(LOADED, new HistoryLine(0, "REPLACED", 10))),
                Arguments.of("The history of", List.of(WHOLE), List.of(new HistoryLine(0, "LOADED", 9))),
                Arguments.of("The history has", List.of(WHOLE), List.of(LOADED, new HistoryLine(9, "LOADED", 1))));
    }

    @ParameterizedTest(name = "{0} {2}")
    @MethodSource("wrongEndings")
    void aWrongEndingIsAFault(String fault, List<Sighting> table, List<HistoryLine> history) {
        ledger.settle(table, history);

        assertThat(report.faults()).anyMatch(found -> found.startsWith(fault));
    }
}
