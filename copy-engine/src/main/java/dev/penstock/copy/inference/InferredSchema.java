package dev.penstock.copy.inference;

import dev.penstock.copy.format.NameRule;
import dev.penstock.expressions.text.BadFile;
import dev.penstock.store.types.ColumnType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of some files, in order of first appearance, each of a type that holds what all of them have in it. */
public final class InferredSchema {
    private static final int MAX_COLUMNS = 10_000;
    private static final int MAX_FILES_NAMED = 100;

    /** A column, with the first of the files that have it. */
    public record Inferred(String name, ColumnType type, Origin origin, List<String> files) {}

    /** Where the first file to have a column has it: its name as spelt there, and the n of the {@code $n} it is in. */
    public record Origin(String name, int position) {}

    /** What is known of one column. */
    static final class Evidence {
        Guess guess = Guess.NOTHING;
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
                return guess.type();
            }
            // Only a timestamp of no stated unit has both a declared type and a guess.
            return guess.fraction() == Guess.Fraction.NANOSECONDS ? common(declared, guess.type()) : declared;
        }
    }

    private final boolean ignoreCase;
    private final NameRule nameRule;
    private final Map<String, Evidence> columns = new LinkedHashMap<>();

    /** Ignoring case puts names in upper case. */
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
            ours.guess = ours.guess.widen(theirs.guess);
            Optional.ofNullable(theirs.declared).ifPresent(ours::declare);
            theirs.files.stream().limit(MAX_FILES_NAMED - ours.files.size()).forEach(ours.files::add);
        });
    }

    Evidence column(String name, int position, String file) throws BadFile {
        Evidence evidence = columns.computeIfAbsent(
                ignoreCase ? nameRule.normalize(name) : name, absent -> new Evidence(new Origin(name, position)));
        if (columns.size() > MAX_COLUMNS) {
            throw new BadFile("The file has over 10,000 different names. Load it into a VARIANT.");
        }
        if (evidence.files.size() < MAX_FILES_NAMED) {
            evidence.files.add(file);
        }
        return evidence;
    }

    /** A type that takes the values of two files that declare different ones. */
    private static ColumnType common(ColumnType one, ColumnType other) {
        if (one.equals(other)) {
            return one;
        }
        if (one instanceof ColumnType.Json || other instanceof ColumnType.Json) {
            return Guess.NESTED.type();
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

    /** Negative for what is no exact number. */
    private static int scaleOf(ColumnType type) {
        return type instanceof ColumnType.Decimal decimal ? decimal.scale() : type instanceof ColumnType.Whole ? 0 : -1;
    }

    private static int wholeDigitsOf(ColumnType exact) {
        return exact instanceof ColumnType.Decimal decimal
                ? decimal.precision() - decimal.scale()
                : ((ColumnType.Whole) exact).precision();
    }
}
