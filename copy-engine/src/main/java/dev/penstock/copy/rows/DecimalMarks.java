package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.expressions.text.DecimalMark;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers, for each number field of one file, whether its decimal mark is a point or a comma, from the file's sample.
 * Thread-safe.
 */
public final class DecimalMarks {
    private final SliceReader file;
    private final RecordShape shape;
    /** Not volatile, as it is read for each column of each window. Threads that race work out the same value. */
    private @Nullable Boolean hasCommas;

    private volatile @Nullable List<Evidence> evidence;

    DecimalMarks(SliceReader file, RecordShape shape) {
        this.file = file;
        this.shape = shape;
    }

    /**
     * Whether any field of the file uses a decimal comma. This must be known before any number is read, since 1.500 is
     * valid both ways.
     */
    boolean hasCommas() {
        Boolean known = hasCommas;
        if (known == null) {
            known = file.mayHaveDecimalCommas() && evidence().stream().anyMatch(Evidence::suggestsCommas);
            hasCommas = known;
        }
        return known;
    }

    DecimalMark of(int field) {
        return evidence().get(field).mark;
    }

    List<String> notes() {
        return Boolean.TRUE.equals(hasCommas)
                ? IntStream.range(0, shape.fields().size())
                        .filter(field -> of(field) == DecimalMark.COMMA)
                        .mapToObj(field -> "Read " + shape.fields().get(field).name() + " with a decimal comma.")
                        .toList()
                : List.of();
    }

    private List<Evidence> evidence() {
        List<Evidence> known = evidence;
        return known != null ? known : gather();
    }

    private synchronized List<Evidence> gather() {
        List<Evidence> known = evidence;
        if (known == null) {
            List<Evidence> columns =
                    Stream.generate(Evidence::new).limit(shape.fields().size()).toList();
            DecimalMark.Detector detector = new DecimalMark.Detector();
            SampleValues.scan(
                    file,
                    shape,
                    field -> shape.fields().get(field).isNumber(),
                    (field, bytes, from, to) -> columns.get(field).add(detector.provenBy(bytes, from, to), bytes, to));
            boolean anyPoint = columns.stream().anyMatch(column -> column.mark == DecimalMark.POINT);
            columns.stream()
                    .filter(column -> column.isInDoubt(file.isSeparatedBySemicolons(), anyPoint))
                    .forEach(column -> column.mark = DecimalMark.MIXED);
            known = columns;
            evidence = known;
        }
        return known;
    }

    /** What the values of one column show. */
    private static final class Evidence {
        private DecimalMark mark = DecimalMark.UNSEEN;
        private int provePoint;
        private int proveComma;

        /** Values such as 1.500, which a decimal comma would make a thousand times larger. */
        private int ambiguousPoints;

        private boolean hasUnmarked;
        private boolean hasPadded;

        void add(DecimalMark proven, byte[] bytes, int end) {
            mark = mark.and(proven);
            provePoint += proven == DecimalMark.POINT ? 1 : 0;
            proveComma += proven == DecimalMark.COMMA ? 1 : 0;
            hasUnmarked |= proven == DecimalMark.UNSEEN;
            if (proven == DecimalMark.AMBIGUOUS) {
                hasPadded |= bytes[end - 1] == '0';
                int last = end - 1;
                while (bytes[last] != '.' && bytes[last] != ',') {
                    last--;
                }
                ambiguousPoints += bytes[last] == '.' ? 1 : 0;
            }
        }

        boolean isInDoubt(boolean betweenSemicolons, boolean anotherProvesPoint) {
            if (mark == DecimalMark.COMMA) {
                // The values that prove the comma may be mistakes.
                return ambiguousPoints > 0
                        && (anotherProvesPoint || (!betweenSemicolons && ambiguousPoints > proveComma));
            }
            // A program that pads 1.2 to 1.200 would also pad 950, so beside that the point may well group thousands.
            return mark == DecimalMark.AMBIGUOUS
                    && betweenSemicolons
                    && !anotherProvesPoint
                    && hasPadded
                    && hasUnmarked;
        }

        /** A few commas among more points are mistakes, which cast no doubt on the file's other numbers. */
        boolean suggestsCommas() {
            return mark == DecimalMark.COMMA || (mark == DecimalMark.MIXED && proveComma >= provePoint);
        }
    }
}
