package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.DecimalMark;
import dev.penstock.expressions.text.EpochUnit;
import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The end of what was loaded of a file that has since grown. It is found by reading the loaded bytes again, and a reading
 * of the whole file checks that it meets the same record at the same place before it takes any that follow.
 */
public final class ResumePoint {
    private static final int WHOLE_RECORD = 1 << 30;

    /** How the whole file compares with its loaded part. */
    public enum Match {
        /** The loaded records are as they were, and new ones may follow. */
        SAME,
        /** The new bytes continue the last loaded record. */
        LENGTHENED,
        /** The loaded part does not read as it did, because the format or what is inferred from the file has changed. */
        DIFFERENT
    }

    private record LastRecord(long line, String text) {}

    /** What a file's first records prove about how to read it. More records can overturn that. */
    private record Inferences(
            List<String> notes,
            boolean hasDecimalCommas,
            List<DecimalMark> marks,
            List<Optional<EpochUnit>> epochUnits) {
        static Inferences of(CopyPlan plan, SliceReader file) {
            DecimalMarks marks = new DecimalMarks(file, plan.shape());
            EpochUnits units = new EpochUnits(file, plan.shape());
            int fields = plan.shape().fields().size();
            return new Inferences(
                    List.copyOf(file.notes()),
                    plan.format().infersNumbers() && marks.hasCommas(),
                    IntStream.range(0, fields).mapToObj(marks::of).toList(),
                    IntStream.range(0, fields)
                            .mapToObj(
                                    field -> Optional.ofNullable(units.of(field).columnUnit()))
                            .toList());
        }

        /** Whether the values that were read by these inferences would be the same by the later ones. */
        boolean agreeWith(Inferences later) {
            return notes.equals(later.notes)
                    && IntStream.range(0, marks.size())
                            .allMatch(field -> (marks.get(field) != DecimalMark.AMBIGUOUS
                                            || !later.hasDecimalCommas
                                            || (hasDecimalCommas && later.marks.get(field) == DecimalMark.AMBIGUOUS))
                                    && (epochUnits.get(field).isEmpty()
                                            || epochUnits.get(field).equals(later.epochUnits.get(field))));
        }
    }

    private final long records;
    private final @Nullable LastRecord last;
    private final @Nullable Inferences inferences;
    private volatile Match match;

    private ResumePoint(long records, @Nullable LastRecord last, @Nullable Inferences inferences) {
        this.records = records;
        this.last = last;
        this.inferences = inferences;
        // Until the last loaded record has been met again.
        this.match = records == 0 ? Match.SAME : Match.DIFFERENT;
    }

    /** Finds the end of the loaded part, which had so many records when it was loaded. */
    public static ResumePoint after(
            long records, CopyPlan plan, Format format, StoredFile loadedPart, SliceBuffer.Source buffers)
            throws IOException {
        long count = 0;
        long linesAbove = 0;
        LastRecord last = null;
        Inferences inferences = null;
        try (SliceReader slices = format.open(loadedPart, plan.shape(), buffers)) {
            for (Slice next = slices.next(); next != null; next = slices.next()) {
                try (Slice slice = next) {
                    inferences = inferences == null ? Inferences.of(plan, slices) : inferences;
                    Records window = slice.records();
                    while (window.advance(new Rejections())) {
                        Cancellation.check();
                        count += window.size();
                        if (count == records && window.size() > 0) {
                            last = recordAt(window, window.size() - 1, slices.linesSkipped() + linesAbove);
                        }
                    }
                    linesAbove += window.lines();
                }
            }
        } catch (BadFileException readsDifferently) {
            return new ResumePoint(records, null, null);
        }
        return new ResumePoint(records, count == records ? last : null, inferences);
    }

    long records() {
        return records;
    }

    Match match() {
        return match;
    }

    /**
     * How many of a window's first records are loaded already. Windows must come in order until the point is passed.
     *
     * @param linesAbove the lines of the file above the window's slice
     */
    int loadedIn(Records window, long recordsBefore, long linesAbove, CopyPlan plan, SliceReader file) {
        long left = records - recordsBefore;
        if (left > window.size()) {
            return window.size();
        }
        LastRecord now = recordAt(window, (int) left - 1, linesAbove);
        if (last != null
                && last.line() == now.line()
                && requireNonNull(inferences).agreeWith(Inferences.of(plan, file))) {
            match = last.equals(now) ? Match.SAME : Match.LENGTHENED;
        }
        return (int) left - (match == Match.LENGTHENED ? 1 : 0);
    }

    private static LastRecord recordAt(Records window, int row, long linesAbove) {
        return new LastRecord(linesAbove + window.startLine(row), window.rawText(row, WHOLE_RECORD));
    }
}
