package dev.penstock.copy.plan;

import dev.penstock.copy.binding.Names;
import dev.penstock.copy.binding.Options;
import dev.penstock.copy.binding.Suggestions;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.objectstore.access.Location;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns a COPY INTO statement into a plan, or says what is wrong with it. */
public final class CopyCompiler {
    private final Definitions definitions;
    private final ReadSettings settings;

    public CopyCompiler(Definitions definitions, ReadSettings settings) {
        this.definitions = definitions;
        this.settings = settings;
    }

    public CopyPlan compile(Statement.Copy copy, Namespace namespace) {
        Options options = new Options(copy.options(), "COPY INTO");
        ErrorPolicy onError = options.parsed("ON_ERROR", ErrorPolicy::parse).orElse(new ErrorPolicy.AbortStatement());
        FileSelection files = new FileSelection(location(copy, namespace), pattern(options), false);
        return compile(
                copy, namespace, options, files, onError, options.flag("FORCE").orElse(false));
    }

    /** Compiles a pipe, whose statement is given parsed so that errors point into the text that the user wrote. */
    public CopyPlan compile(Pipe pipe, Statement.Copy copy) {
        Options options = new Options(copy.options(), "COPY INTO");
        options.refuse(
                "cannot be used in a pipe.",
                "FILES",
                "SIZE_LIMIT",
                "PURGE",
                "FORCE",
                "RETURN_FAILED_ONLY",
                "VALIDATION_MODE");
        ErrorPolicy onError = options.parsed("ON_ERROR", ErrorPolicy::parse).orElse(new ErrorPolicy.SkipFile(1));
        if (onError instanceof ErrorPolicy.AbortStatement) {
            throw options.invalid(
                    "ON_ERROR",
                    "ON_ERROR = ABORT_STATEMENT cannot be used in a pipe. Use SKIP_FILE, which is its default.");
        }
        if (pipe.pattern() != null) {
            options.refuse("is stated twice: in the COPY, and beside it.", "PATTERN");
        }
        FilePattern pattern = pipe.pattern() == null ? pattern(options) : FilePattern.of(pipe.pattern());
        FileSelection files = new FileSelection(location(copy, pipe.namespace()), pattern, true);
        return compile(copy, pipe.namespace(), options, files, onError, false);
    }

    private CopyPlan compile(
            Statement.Copy copy,
            Namespace namespace,
            Options options,
            FileSelection files,
            ErrorPolicy onError,
            boolean force) {
        Table table = Names.resolve(Table.class, copy.table(), namespace, definitions);
        Stage stage = Names.resolve(Stage.class, ((StagePath.Named) copy.source()).stage(), namespace, definitions);
        List<Option> format = options.find("FILE_FORMAT")
                .map(stated -> FormatOptions.inside(stated, namespace))
                .orElseGet(() -> SqlParser.parseOptions(stage.fileFormat()));
        boolean enforceLength = options.flag("ENFORCE_LENGTH").orElse(true);
        boolean truncate = options.flag("TRUNCATECOLUMNS").orElse(false) || !enforceLength;
        options.refuse(
                "is not supported yet.",
                "FILES",
                "SIZE_LIMIT",
                "PURGE",
                "RETURN_FAILED_ONLY",
                "VALIDATION_MODE",
                "MATCH_BY_COLUMN_NAME",
                "INCLUDE_METADATA");
        options.finish();

        List<TableColumn> targets = copy.columns().isEmpty() ? table.columns() : listedColumns(copy, table);
        FormatOptions resolved = FormatOptions.resolve(format, definitions, settings);
        List<RecordShape.Field> fields = new ArrayList<>();
        Map<Long, ColumnSource> sources = new HashMap<>();
        for (TableColumn column : targets) {
            sources.put(column.id(), new ColumnSource.Field(fields.size()));
            String label = "\"" + table.name().last() + "\"[\"" + column.name() + "\":" + (fields.size() + 1) + "]";
            fields.add(
                    new RecordShape.Field(new Selector.Position(fields.size()), column.name(), label, column.type()));
        }
        return new CopyPlan(
                table,
                stage,
                files,
                resolved,
                new RecordShape(
                        fields,
                        copy.columns().isEmpty() ? RecordShape.Kind.WHOLE_ROW : RecordShape.Kind.LISTED,
                        table.columns().size()),
                table.columns().stream()
                        .map(column -> sources.getOrDefault(column.id(), new ColumnSource.Absent()))
                        .toList(),
                onError,
                truncate,
                force);
    }

    private static FilePattern pattern(Options options) {
        return options.parsed("PATTERN", FilePattern::of).orElse(FilePattern.ANY);
    }

    private Location location(Statement.Copy copy, Namespace namespace) {
        Stage stage = Names.resolve(Stage.class, ((StagePath.Named) copy.source()).stage(), namespace, definitions);
        String path = copy.source().path();
        Location root = Location.parse(stage.url());
        if (root.scheme() == Location.Scheme.FILE
                && Pattern.compile("(^|/)(\\.\\.?(/|$)|/)").matcher(path).find()) {
            throw SqlException.invalid(
                    "A path in a folder stage cannot hold '.', '..' or '//'.",
                    copy.source().position());
        }
        return root.append(path.isEmpty() || stage.url().endsWith("/") ? path : "/" + path);
    }

    private static List<TableColumn> listedColumns(Statement.Copy copy, Table table) {
        Map<String, TableColumn> unlisted = new LinkedHashMap<>();
        table.columns().forEach(column -> unlisted.put(column.name(), column));
        List<TableColumn> listed = new ArrayList<>();
        for (String name : copy.columns()) {
            TableColumn column = unlisted.remove(name);
            if (column == null) {
                String fault = listed.stream()
                                .anyMatch(earlier -> earlier.name().equals(name))
                        ? " is listed twice."
                        : " is not in table " + table.name() + "." + Suggestions.didYouMean(name, unlisted.keySet());
                throw SqlException.invalid(
                        "Column " + name + fault, copy.table().position());
            }
            listed.add(column);
        }
        for (TableColumn column : unlisted.values()) {
            if (!column.nullable()) {
                throw SqlException.invalid(
                        "Column " + column.name() + " is NOT NULL, so the column list must name it.",
                        copy.table().position());
            }
        }
        return listed;
    }
}
