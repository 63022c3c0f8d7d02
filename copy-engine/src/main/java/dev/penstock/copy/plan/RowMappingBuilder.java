package dev.penstock.copy.plan;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.assignment.Assignment;
import dev.penstock.expressions.assignment.ExpressionCompiler;
import dev.penstock.expressions.assignment.Input;
import dev.penstock.expressions.assignment.Inputs;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.names.SequenceNames;
import dev.penstock.expressions.names.Types;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RowMapping}: the source of each column of a table, and the fields to read from each record. */
final class RowMappingBuilder {
    private static final ColumnType VARIANT = new ColumnType.Json(ColumnType.Json.Kind.VARIANT);
    private static final ColumnType ANY_TEXT = new ColumnType.Text(Integer.MAX_VALUE);
    private static final int MAX_POSITIONS = 10_000;

    private final Table table;
    private final FormatOptions format;
    private final @Nullable FlattenColumns flatten;
    private final ReadSettings settings;
    private final boolean truncateText;
    private final Function<Name, Sequence> sequences;
    private final List<RecordShape.Field> fields = new ArrayList<>();
    private final Map<Long, ColumnSource> sources = new HashMap<>();
    private final Map<Long, String> labels = new HashMap<>();

    RowMappingBuilder(
            Table table,
            FormatOptions format,
            @Nullable FlattenColumns flatten,
            ReadSettings settings,
            boolean truncateText,
            Function<Name, Sequence> sequences) {
        this.sequences = sequences;
        this.flatten = flatten;
        this.table = table;
        this.format = format;
        this.settings = settings;
        this.truncateText = truncateText;
    }

    /** Fills a column from a part of the record. */
    void take(TableColumn column, Selector selector) {
        sources.put(column.id(), field(column, selector, column.type(), false));
    }

    /**
     * Fills a column from the field of the same name. With Snowflake's defaults, a missing field is NULL even if the
     * column has a DEFAULT.
     */
    void takeByName(TableColumn column, boolean caseSensitive, Position statement) {
        ColumnSource.Field field =
                field(column, new Selector.Named(column.name(), caseSensitive), column.type(), false);
        boolean hasDefault = column.autoIncrement() != null || column.defaultSql() != null;
        sources.put(
                column.id(),
                hasDefault && !settings.snowflakeDefaults()
                        ? new ColumnSource.FieldOrDefault(field, fallback(column, statement))
                        : field);
    }

    /** Fills a column from an expression, in which the alias, if any, names the stage. */
    void compute(TableColumn column, Expression expression, @Nullable String alias) {
        sources.put(
                column.id(),
                direct(column, expression, alias)
                        .orElseGet(() -> computed(column, expression, alias, format.values())));
    }

    boolean fills(TableColumn column) {
        return sources.containsKey(column.id());
    }

    /** Finishes the mapping. Columns that have no source yet get their defaults. */
    RowMapping build(RecordShape.Kind kind, Position statement) {
        for (TableColumn column : table.columns()) {
            if (!fills(column)) {
                sources.put(column.id(), fallback(column, statement));
            }
        }
        if (fields.isEmpty()) {
            // One field is read even if no column needs it, so that records are counted and errors have a position.
            field(table.columns().get(0), firstField(), format.isDelimited() ? ANY_TEXT : VARIANT, false);
        }
        return new RowMapping(
                new RecordShape(fields, kind, table.columns().size(), settings.nameRule()),
                table.columns().stream()
                        .map(column -> requireNonNull(sources.get(column.id())))
                        .toList(),
                table.columns().stream().map(this::label).toList(),
                truncateText);
    }

    Selector firstField() {
        if (flatten != null) {
            return new Selector.Flattened(Selector.Flattened.Column.SEQ, List.of());
        }
        return format.isDelimited() ? new Selector.Position(0) : Selector.Path.WHOLE;
    }

    private ColumnSource fallback(TableColumn column, Position statement) {
        if (column.autoIncrement() != null) {
            return new ColumnSource.Numbered(column);
        }
        Optional<Sequence> sequence = SequenceNames.inDefault(column).map(sequences);
        if (sequence.isPresent()) {
            return new ColumnSource.Numbered(sequence.get().numbering(column.name(), column.type()));
        }
        if (column.defaultSql() != null) {
            return computed(
                    column,
                    SqlParser.parseExpression(column.defaultSql()),
                    null,
                    ValueFormats.defaults(settings.timeZone()));
        }
        if (!column.nullable()) {
            throw SqlException.invalid(
                    "Column " + column.name() + " is NOT NULL, so the column list must name it.", statement);
        }
        return new ColumnSource.Absent();
    }

    /**
     * The source for a bare field, or for one cast to its column's type. These convert as in a plain load, which is
     * faster.
     */
    private Optional<ColumnSource> direct(TableColumn column, Expression expression, @Nullable String alias) {
        if (!(expression instanceof Expression.Cast cast)) {
            return selector(expression, alias)
                    .filter(RowMappingBuilder::isFromFile)
                    .map(selector -> field(column, selector, column.type(), false));
        }
        ColumnType type = Types.resolve(cast.type());
        boolean toText = type instanceof ColumnType.Text text
                && column.type() instanceof ColumnType.Text target
                && text.maxCharacters() >= target.maxCharacters();
        boolean same =
                type.equals(column.type()) && !(type instanceof ColumnType.Json || type instanceof ColumnType.Text);
        return cast.lenient() || !(toText || same)
                ? Optional.empty()
                : selector(cast.operand(), alias)
                        .filter(RowMappingBuilder::isFromFile)
                        .map(selector -> field(column, selector, column.type(), same));
    }

    private ColumnSource computed(
            TableColumn column, Expression expression, @Nullable String alias, ValueFormats values) {
        List<ColumnSource.Operand> operands = new ArrayList<>();
        // A field that the expression mentions several times is read once.
        Map<Selector, Input> read = new HashMap<>();
        Inputs inputs = leaf -> leaf instanceof Expression.Column named
                        && selector(named, alias).isEmpty()
                ? nextValue(column, named).or(() -> metadata(named, alias)).map(operand -> add(operand, operands))
                : selector(leaf, alias)
                        .map(selector ->
                                read.computeIfAbsent(selector, absent -> add(operand(column, selector), operands)));
        Assignment assignment = new ExpressionCompiler(settings.timeZone())
                .compile(expression, inputs, column.type(), values, truncateText);
        return new ColumnSource.Computed(assignment, operands);
    }

    private static Input add(ColumnSource.Operand operand, List<ColumnSource.Operand> operands) {
        operands.add(operand);
        return new Input(
                operands.size() - 1, operand.type().equals(ANY_TEXT) ? ColumnType.Text.VARCHAR : operand.type());
    }

    private Optional<ColumnSource.Operand> nextValue(TableColumn column, Expression.Column named) {
        return SequenceNames.in(named)
                .map(sequences)
                .map(sequence -> new ColumnSource.Operand(
                        new ColumnSource.Numbered(sequence.numbering(column.name(), ColumnType.Whole.INT)),
                        ColumnType.Whole.INT));
    }

    private static Optional<ColumnSource.Operand> metadata(Expression.Column named, @Nullable String alias) {
        checkQualifier(named.table(), alias);
        return Metadata.named(named.name())
                .map(metadata -> new ColumnSource.Operand(new ColumnSource.OfFile(metadata), metadata.type()));
    }

    private ColumnSource.Operand operand(TableColumn column, Selector selector) {
        ColumnType type = format.isDelimited() ? ANY_TEXT : VARIANT;
        if (selector instanceof Selector.Flattened flattened && !isFromFile(selector)) {
            type = flattened.column() == Selector.Flattened.Column.KEY ? ANY_TEXT : ColumnType.Whole.INT;
        }
        return new ColumnSource.Operand(field(column, selector, type, false), type);
    }

    private Optional<Selector> selector(Expression expression, @Nullable String alias) {
        if (expression instanceof Expression.Path path && !format.isDelimited()) {
            return selector(path.operand(), alias)
                    .filter(RowMappingBuilder::isFromFile)
                    .map(start -> below(start, path.steps()));
        }
        if (expression instanceof Expression.Column column && flatten != null) {
            return flatten.selector(column);
        }
        if (!(expression instanceof Expression.Positional positional)) {
            return Optional.empty();
        }
        checkQualifier(positional.table(), alias);
        if (positional.number() > (format.isDelimited() ? MAX_POSITIONS : 1)) {
            String limit = format.isDelimited()
                    ? "A record has at most 10,000 fields."
                    : "A " + format.type() + " record is one value, $1. Pick a field of it with $1:name.";
            throw SqlException.invalid("There is no $" + positional.number() + ". " + limit, positional.position());
        }
        return Optional.of(format.isDelimited() ? new Selector.Position(positional.number() - 1) : Selector.Path.WHOLE);
    }

    private ColumnSource.Field field(TableColumn column, Selector selector, ColumnType type, boolean cast) {
        int number = selector instanceof Selector.Position position
                ? position.index() + 1
                : table.columns().indexOf(column) + 1;
        labels.putIfAbsent(column.id(), label(column, number));
        fields.add(new RecordShape.Field(selector, column.name(), label(column), type));
        return new ColumnSource.Field(fields.size() - 1, cast);
    }

    private String label(TableColumn column) {
        return labels.computeIfAbsent(
                column.id(), id -> label(column, table.columns().indexOf(column) + 1));
    }

    private String label(TableColumn column, int number) {
        return "\"" + table.name().last() + "\"[\"" + column.name() + "\":" + number + "]";
    }

    /** Whether the selector picks a value of the record, and not FLATTEN's KEY, INDEX or SEQ, which have SQL types. */
    private static boolean isFromFile(Selector selector) {
        return !(selector instanceof Selector.Flattened flattened)
                || flattened.column() == Selector.Flattened.Column.VALUE;
    }

    private static Selector below(Selector start, List<Expression.Path.Step> path) {
        Stream<Selector.Step> further = path.stream().map(RowMappingBuilder::step);
        return start instanceof Selector.Flattened value
                ? new Selector.Flattened(
                        value.column(),
                        Stream.concat(value.steps().stream(), further).toList())
                : new Selector.Path(Stream.concat(((Selector.Path) start).steps().stream(), further)
                        .toList());
    }

    static Selector.Step step(Expression.Path.Step step) {
        return step instanceof Expression.Path.Key key
                ? new Selector.Key(key.name())
                : new Selector.Index(((Expression.Path.Index) step).index());
    }

    static void checkQualifier(@Nullable Name qualifier, @Nullable String alias) {
        if (qualifier != null && !qualifier.toString().equals(alias)) {
            throw SqlException.invalid(
                    qualifier + " is not the stage's alias."
                            + (alias == null ? " Write it after the stage." : " That is " + alias + "."),
                    qualifier.position());
        }
    }
}
