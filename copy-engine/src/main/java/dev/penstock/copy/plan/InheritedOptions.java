package dev.penstock.copy.plan;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Option;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that a COPY takes from its stage, or else from its table, where it does not state them itself. */
public final class InheritedOptions {
    public static final String TABLE_FORMAT = "STAGE_FILE_FORMAT";
    public static final String TABLE_COPY_OPTIONS = "STAGE_COPY_OPTIONS";

    /** These say how rows are read, so pipes take them too. The others apply only to a COPY statement. */
    private static final Set<String> FOR_PIPES =
            Set.of("ON_ERROR", "ENFORCE_LENGTH", "TRUNCATECOLUMNS", "MATCH_BY_COLUMN_NAME");

    private InheritedOptions() {}

    /** Checks the options inside COPY_OPTIONS or STAGE_COPY_OPTIONS. */
    public static void check(List<Option> stated, String clause) {
        Options options = new Options(stated, clause);
        options.refuse("belongs in a COPY statement, not in " + clause + ".", "FILES", "PATTERN", "VALIDATION_MODE");
        options.parsed("ON_ERROR", ErrorPolicy::parse);
        options.choice("MATCH_BY_COLUMN_NAME", ColumnMapping.NameMatching.class);
        options.flag("ENFORCE_LENGTH");
        options.flag("TRUNCATECOLUMNS");
        StatementOptions.read(options);
        options.finish();
    }

    /** The copy options of the stage, and then those of the table. */
    static List<Option> copyOptions(Stage stage, Table table) {
        return Stream.concat(parse(stage.copyOptions()).stream(), ofTable(table, TABLE_COPY_OPTIONS).stream())
                .toList();
    }

    /** Those that a pipe takes. A pipe has no statement to abort, so under ABORT_STATEMENT it keeps its SKIP_FILE. */
    static List<Option> copyOptionsOfPipe(Stage stage, Table table) {
        Set<String> seen = new HashSet<>();
        return copyOptions(stage, table).stream()
                .filter(option -> FOR_PIPES.contains(option.name()) && seen.add(option.name()))
                .filter(option -> new Options(List.of(option), "")
                        .parsed("ON_ERROR", ErrorPolicy::parse)
                        .filter(ErrorPolicy.AbortStatement.class::isInstance)
                        .isEmpty())
                .toList();
    }

    /** The stage's file format, or if it has none, the table's. */
    static List<Option> fileFormat(Stage stage, @Nullable Table table) {
        return stage.fileFormat().isEmpty() && table != null ? ofTable(table, TABLE_FORMAT) : parse(stage.fileFormat());
    }

    private static List<Option> ofTable(Table table, String clause) {
        return new Options(parse(table.stageOptions()), "a table")
                .nested(clause)
                .orElse(List.of());
    }

    private static List<Option> parse(String options) {
        return options.isEmpty() ? List.of() : SqlParser.parseOptions(options);
    }
}
