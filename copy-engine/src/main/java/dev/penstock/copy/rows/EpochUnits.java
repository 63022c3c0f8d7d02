package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.expressions.text.EpochRule;
import dev.penstock.expressions.text.EpochUnit;
import dev.penstock.expressions.text.EpochUnitDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers, for each date or timestamp field of one file, the unit of its epoch numbers, from the file's sample.
 * Thread-safe.
 */
public final class EpochUnits {
    private final SliceReader file;
    private final RecordShape shape;

    /** Which fields' rules were used. It is read only after the parsing threads have finished. */
    private final boolean[] used;

    private volatile @Nullable List<EpochRule> rules;

    EpochUnits(SliceReader file, RecordShape shape) {
        this.file = file;
        this.shape = shape;
        this.used = new boolean[shape.fields().size()];
    }

    EpochRule of(int field) {
        if (!used[field]) {
            used[field] = true;
        }
        List<EpochRule> known = rules;
        return (known != null ? known : prove()).get(field);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (int field = 0; field < used.length; field++) {
            EpochUnit unit = used[field] ? of(field).columnUnit() : null;
            if (unit != null) {
                notes.add("Read " + shape.fields().get(field).name() + " as "
                        + unit.name().toLowerCase(Locale.ROOT) + " since 1970.");
            }
        }
        return notes;
    }

    private synchronized List<EpochRule> prove() {
        List<EpochRule> known = rules;
        if (known == null) {
            List<EpochUnitDetector> evidence =
                    Stream.generate(EpochUnitDetector::new).limit(used.length).toList();
            SampleValues.scan(
                    file,
                    shape,
                    field -> shape.fields().get(field).isDated()
                            && !evidence.get(field).isComplete(),
                    (field, bytes, from, to) -> evidence.get(field).add(bytes, from, to));
            known = evidence.stream().map(EpochUnitDetector::toRule).toList();
            rules = known;
        }
        return known;
    }
}
