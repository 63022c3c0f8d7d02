package dev.penstock.expressions.convert;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DecimalMark;
import dev.penstock.expressions.text.NumberStyle;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers with the decimal mark that their column's first values show. In a file with no decimal commas it uses
 * the plain parser, and examines the column only where that fails.
 */
public final class DecimalMarkConverter implements Converter {
    /** What a sample of the current file shows about its decimal marks. */
    public interface Evidence {
        boolean fileHasDecimalCommas();

        DecimalMark ofColumn();
    }

    /** The parsers for numbers with thousands separators. They are made on first use, since most columns have none. */
    private record Grouped(Converter withPoint, Converter withComma, DecimalMark.Detector detector) {}

    private final Function<NumberStyle, Converter> parsers;
    private final Evidence evidence;
    private final Converter plain;
    private @Nullable Grouped grouped;

    public DecimalMarkConverter(Function<NumberStyle, Converter> parsers, Evidence evidence) {
        this.parsers = parsers;
        this.evidence = evidence;
        this.plain = parsers.apply(NumberStyle.PLAIN);
    }

    @Override
    public void append(TextValues values, Column target, ErrorListener errors) {
        if (!evidence.fileHasDecimalCommas()) {
            Converter.super.append(values, target, errors);
            return;
        }
        Converter proven = switch (evidence.ofColumn()) {
            case POINT -> grouped().withPoint();
            case COMMA -> grouped().withComma();
            case MIXED -> refusingAmbiguous(grouped().withPoint());
            case UNSEEN, AMBIGUOUS -> refusingAmbiguous(grouped().withComma());
        };
        proven.append(values, target, errors);
    }

    @Override
    public void appendRun(TextValues values, int first, int end, Column target) {
        int base = target.size() - first;
        for (int row = first; row < end; row = target.size() - base) {
            try {
                plain.appendRun(values, row, end, target);
            } catch (BadValueException error) {
                retry(values, target.size() - base, end, target, error);
            }
        }
    }

    /** Parses again the value that the plain parser refused, and perhaps those after it, or throws. */
    private void retry(TextValues values, int row, int end, Column target, BadValueException error) {
        DecimalMark column = evidence.ofColumn();
        if (column == DecimalMark.POINT) {
            grouped().withPoint().appendRun(values, row, end, target);
            return;
        }
        DecimalMark own = markOf(values, row);
        if (own == DecimalMark.COMMA && column != DecimalMark.MIXED) {
            // The plain parser may already have taken 1.500 for one and a half.
            throw DecimalMark.ambiguousError(values.bytes(), values.start(row), values.end(row));
        }
        if (own == DecimalMark.AMBIGUOUS) {
            throw error;
        }
        grouped().withPoint().appendRun(values, row, row + 1, target);
    }

    private Converter refusingAmbiguous(Converter parser) {
        return (values, first, end, target) -> {
            for (int row = first; row < end; row++) {
                if (markOf(values, row) == DecimalMark.AMBIGUOUS) {
                    throw DecimalMark.ambiguousError(values.bytes(), values.start(row), values.end(row));
                }
                parser.appendRun(values, row, row + 1, target);
            }
        };
    }

    private DecimalMark markOf(TextValues values, int row) {
        return grouped().detector().provenBy(values.bytes(), values.start(row), values.end(row));
    }

    private Grouped grouped() {
        if (grouped == null) {
            grouped = new Grouped(
                    parsers.apply(NumberStyle.GROUPED_WITH_POINT),
                    parsers.apply(NumberStyle.GROUPED_WITH_COMMA),
                    new DecimalMark.Detector());
        }
        return grouped;
    }
}
