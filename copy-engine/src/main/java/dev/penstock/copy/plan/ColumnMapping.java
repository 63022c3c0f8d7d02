package dev.penstock.copy.plan;

import dev.penstock.copy.csv.CsvFormat;
import dev.penstock.copy.format.NameRule;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.Transformation;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps a file's fields to a table's columns as a COPY states: by position, by a SELECT, or by name. */
final class ColumnMapping {
    enum NameMatching {
        NONE,
        CASE_SENSITIVE,
        CASE_INSENSITIVE
    }

    private final Statement.Copy copy;
    private final Table table;
    private final FormatOptions format;
    private final Options options;
    private final NameRule nameRule;
    private final RowMappingBuilder mapping;
    private final Position position;

    ColumnMapping(
            Statement.Copy copy,
            Table table,
            FormatOptions format,
            @Nullable FlattenColumns flatten,
            Options options,
            ReadSettings settings,
            Function<Name, Sequence> sequences) {
        this.copy = copy;
        this.table = table;
        this.format = format;
        this.options = options;
        this.nameRule = settings.nameRule();
        this.position = copy.table().position();
        boolean enforceLength = options.flag("ENFORCE_LENGTH").orElse(true);
        this.mapping = new RowMappingBuilder(
                table,
                format,
                flatten,
                settings,
                options.flag("TRUNCATECOLUMNS").orElse(false) || !enforceLength,
                sequences);
    }

    RowMapping build() {
        NameMatching matching =
                options.choice("MATCH_BY_COLUMN_NAME", NameMatching.class).orElse(NameMatching.NONE);
        if (matching != NameMatching.NONE) {
            return byName(matching == NameMatching.CASE_SENSITIVE);
        }
        options.refuse("needs MATCH_BY_COLUMN_NAME. With a SELECT, select the METADATA$ columns.", "INCLUDE_METADATA");
        return copy.select() == null ? byPosition() : bySelect(copy.select());
    }

    private RowMapping byPosition() {
        List<TableColumn> targets = targets();
        if (format.isDelimited()) {
            IntStream.range(0, targets.size()).forEach(i -> mapping.take(targets.get(i), new Selector.Position(i)));
        } else if (targets.size() == 1 && targets.get(0).type() instanceof ColumnType.Json) {
            mapping.take(targets.get(0), Selector.Path.WHOLE);
        } else {
            throw new SqlException(
                    "002019",
                    "0A000",
                    format.type()
                            + " file format can produce one and only one column of type variant, object, or array."
                            + " Load data into separate columns using the MATCH_BY_COLUMN_NAME copy option or copy with transformation.",
                    position);
        }
        return mapping.build(copy.columns().isEmpty() ? RecordShape.Kind.WHOLE_ROW : RecordShape.Kind.LISTED, position);
    }

    private RowMapping bySelect(Transformation select) {
        List<TableColumn> targets = targets();
        if (select.items().size() != targets.size()) {
            throw new SqlException(
                    "002020",
                    "21S01",
                    "Insert value list does not match column list expecting " + targets.size() + " but got "
                            + select.items().size() + ".",
                    position);
        }
        IntStream.range(0, targets.size())
                .forEach(i -> mapping.compute(targets.get(i), select.items().get(i), select.alias()));
        return mapping.build(RecordShape.Kind.PICKED, position);
    }

    private RowMapping byName(boolean caseSensitive) {
        if (copy.select() != null || !copy.columns().isEmpty() || format.type() == FormatOptions.Type.XML) {
            throw options.invalid(
                    "MATCH_BY_COLUMN_NAME", "MATCH_BY_COLUMN_NAME cannot be used with a SELECT, a column list or XML.");
        }
        if (format.reader() instanceof CsvFormat csv && !csv.parsesHeader()) {
            throw options.invalid(
                    "MATCH_BY_COLUMN_NAME",
                    "MATCH_BY_COLUMN_NAME needs PARSE_HEADER = TRUE in a CSV format, in place of SKIP_HEADER.");
        }
        options.nested("INCLUDE_METADATA").orElse(List.of()).forEach(this::includeMetadata);
        Set<String> names = new HashSet<>();
        for (TableColumn column : table.columns()) {
            if (mapping.fills(column)) {
                continue;
            }
            if (!names.add(caseSensitive ? column.name() : nameRule.normalize(column.name()))) {
                throw options.invalid(
                        "MATCH_BY_COLUMN_NAME",
                        "Two columns are called " + column.name()
                                + " but for case, blanks or hyphens. Use CASE_SENSITIVE.");
            }
            mapping.takeByName(column, caseSensitive, position);
        }
        if (names.isEmpty()) {
            throw options.invalid("INCLUDE_METADATA", "INCLUDE_METADATA leaves no column to match by name.");
        }
        return mapping.build(RecordShape.Kind.NAMED, position);
    }

    private void includeMetadata(Option included) {
        String source = new Options(List.of(included), "").text(included.name()).orElseThrow();
        if (Metadata.named(source).isEmpty()) {
            List<String> known =
                    Stream.of(Metadata.values()).map(Metadata::columnName).toList();
            throw SqlException.invalid(
                    "INCLUDE_METADATA takes one of " + String.join(", ", known) + ".", included.position());
        }
        TableColumn column = table.columns().stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(included.name()))
                .findFirst()
                .orElseThrow(() -> notInTable(included.name(), included.position()));
        mapping.compute(column, new Expression.Column(null, source, included.position()), null);
    }

    private List<TableColumn> targets() {
        Map<String, TableColumn> byName =
                table.columns().stream().collect(Collectors.toMap(TableColumn::name, column -> column));
        Set<TableColumn> listed = new LinkedHashSet<>();
        for (String name : copy.columns()) {
            TableColumn column = byName.get(name);
            if (column == null) {
                throw notInTable(name, position);
            }
            if (!listed.add(column)) {
                throw SqlException.invalid("Column " + name + " is listed twice.", position);
            }
        }
        return listed.isEmpty() ? table.columns() : List.copyOf(listed);
    }

    private SqlException notInTable(String name, Position where) {
        List<String> names = table.columns().stream().map(TableColumn::name).toList();
        return SqlException.invalid(
                "Column " + name + " is not in table " + table.name() + "." + Suggestions.didYouMean(name, names),
                where);
    }
}
