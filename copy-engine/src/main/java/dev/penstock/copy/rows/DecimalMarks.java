package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.text.DecimalMark;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the first values of each number field in one file prove about its decimal mark. Thread-safe. */
public final class DecimalMarks {
    private final Slices file;
    private final RecordShape shape;
    private volatile @Nullable Boolean hasCommas;
    private volatile @Nullable List<DecimalMark> marks;

    DecimalMarks(Slices file, RecordShape shape) {
        this.file = file;
        this.shape = shape;
    }

    /** This must be known before any number is read, since 1.500 is a valid number in both ways. */
    boolean hasCommas() {
        Boolean known = hasCommas;
        if (known == null) {
            known = file.mayHaveDecimalCommas()
                    && (marks().contains(DecimalMark.COMMA) || marks().contains(DecimalMark.MIXED));
            hasCommas = known;
        }
        return known;
    }

    DecimalMark of(int field) {
        return marks().get(field);
    }

    List<String> notes() {
        return Boolean.TRUE.equals(hasCommas)
                ? IntStream.range(0, shape.fields().size())
                        .filter(field -> of(field) == DecimalMark.COMMA)
                        .mapToObj(field -> "Read " + shape.fields().get(field).name() + " with a decimal comma.")
                        .toList()
                : List.of();
    }

    private List<DecimalMark> marks() {
        List<DecimalMark> known = marks;
        return known != null ? known : prove();
    }

    private synchronized List<DecimalMark> prove() {
        List<DecimalMark> known = marks;
        if (known == null) {
            List<DecimalMark> found =
                    new ArrayList<>(Collections.nCopies(shape.fields().size(), DecimalMark.UNSEEN));
            DecimalMark.Detector detector = new DecimalMark.Detector();
            BitSet unmarked = new BitSet();
            BitSet padded = new BitSet();
            SampleValues.scan(file, shape, field -> shape.fields().get(field).isNumber(), (field, bytes, from, to) -> {
                DecimalMark mark = detector.provenBy(bytes, from, to);
                found.set(field, found.get(field).and(mark));
                if (mark == DecimalMark.UNSEEN) {
                    unmarked.set(field);
                } else if (bytes[to - 1] == '0') {
                    padded.set(field);
                }
            });
            // A program that pads 1.2 to 1.200 would also pad 950, so beside that the point may well group thousands.
            padded.and(unmarked);
            padded.stream()
                    .filter(field -> found.get(field) == DecimalMark.AMBIGUOUS && file.mayHaveDecimalCommas())
                    .forEach(field -> found.set(field, DecimalMark.MIXED));
            known = List.copyOf(found);
            marks = known;
        }
        return known;
    }
}
