package dev.penstock.copy.inference;

import dev.penstock.copy.format.NameRule;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.types.ColumnType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns inferred from some files, in order of first appearance, each with a type that holds all of its values.
 */
public final class InferredSchema {
    private static final int MAX_COLUMNS = 10_000;
    private static final int MAX_FILES_NAMED = 100;

    /** An inferred column, with up to 100 of the files that have it. */
    public record Inferred(String name, ColumnType type, Origin origin, List<String> files) {}

    /** A column's name as written in the first file that has it, and the n of its {@code $n} there. */
    public record Origin(String name, int position) {}

    /** What is known of one column. */
    static final class Evidence {
        InferredType inferred = InferredType.NOTHING;
        private final Origin origin;
        private @Nullable ColumnType declared;
        private final Set<String> files = new LinkedHashSet<>();

        private Evidence(Origin origin) {
            this.origin = origin;
        }

        void declare(ColumnType type) {
            declared = declared == null ? type : common(declared, type);
        }

        private ColumnType type() {
            if (declared == null) {
                return inferred.type();
            }
            // Only an INT96 timestamp, whose precision is not declared, has both a declared and an inferred type.
            return inferred.fraction() == InferredType.Fraction.NANOSECONDS
                    ? common(declared, inferred.type())
                    : declared;
        }
    }

    private final boolean ignoreCase;
    private final NameRule nameRule;
    private final Map<String, Evidence> columns = new LinkedHashMap<>();

    /** If {@code ignoreCase} is set, names are normalized to upper case. */
    public InferredSchema(boolean ignoreCase, NameRule nameRule) {
        this.nameRule = nameRule;
        this.ignoreCase = ignoreCase;
    }

    public List<Inferred> columns() {
        return columns.entrySet().stream()
                .map(column -> new Inferred(
                        column.getKey(),
                        column.getValue().type(),
                        column.getValue().origin,
                        List.copyOf(column.getValue().files)))
                .toList();
    }

    public void addAll(InferredSchema other) {
        other.columns.forEach((name, theirs) -> {
            Evidence ours = columns.computeIfAbsent(name, absent -> new Evidence(theirs.origin));
            ours.inferred = ours.inferred.widen(theirs.inferred);
            Optional.ofNullable(theirs.declared).ifPresent(ours::declare);
            theirs.files.stream().limit(MAX_FILES_NAMED - ours.files.size()).forEach(ours.files::add);
        });
    }

    Evidence column(String name, int position, String file) throws BadFileException {
        Evidence evidence = columns.computeIfAbsent(
                ignoreCase ? nameRule.normalize(name) : name, absent -> new Evidence(new Origin(name, position)));
        if (columns.size() > MAX_COLUMNS) {
            throw new BadFileException("The file has over 10,000 different names. Load it into a VARIANT.");
        }
        if (evidence.files.size() < MAX_FILES_NAMED) {
            evidence.files.add(file);
        }
        return evidence;
    }

    /** A type that holds the values of both types. */
    private static ColumnType common(ColumnType one, ColumnType other) {
        if (one.equals(other)) {
            return one;
        }
        if (one instanceof ColumnType.Json || other instanceof ColumnType.Json) {
            return InferredType.NESTED.type();
        }
        if (one instanceof ColumnType.Timestamp first && other instanceof ColumnType.Timestamp second) {
            return new ColumnType.Timestamp(
                    Math.max(first.precision(), second.precision()), first.zoned() || second.zoned());
        }
        if (scaleOf(one) >= 0 && scaleOf(other) >= 0) {
            int scale = Math.max(scaleOf(one), scaleOf(other));
            return Math.max(wholeDigitsOf(one), wholeDigitsOf(other)) + scale > 38
                    ? ColumnType.Text.VARCHAR
                    : new ColumnType.Decimal(38, scale);
        }
        boolean numbers = Stream.of(one, other).allMatch(type -> scaleOf(type) >= 0 || type instanceof ColumnType.Real);
        return numbers ? new ColumnType.Real() : ColumnType.Text.VARCHAR;
    }

    /** The scale of an exact numeric type, or -1 for any other type. */
    private static int scaleOf(ColumnType type) {
        return type instanceof ColumnType.Decimal decimal ? decimal.scale() : type instanceof ColumnType.Whole ? 0 : -1;
    }

    private static int wholeDigitsOf(ColumnType exact) {
        return exact instanceof ColumnType.Decimal decimal
                ? decimal.precision() - decimal.scale()
                : ((ColumnType.Whole) exact).precision();
    }
}
