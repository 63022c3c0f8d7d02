package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.BrokenPipe;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.ShowScope;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableSegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW for each kind of object, with Snowflake's names for the columns. */
public final class Listings {
    private record Owned(Table table, TableColumn column) {}

    private record AnyIntegration(QualifiedName name, String type, String category, boolean enabled, String comment) {}

    private final TableStore store;
    private final PipeRegistry pipes;
    private final Namespace namespace;
    private final Definitions definitions;

    public Listings(TableStore store, PipeRegistry pipes, Namespace namespace) {
        this.store = store;
        this.pipes = pipes;
        this.namespace = namespace;
        this.definitions = store.definitions().current();
    }

    public ResultBatches objects(Statement.ShowObjects show) {
        return switch (show.kind()) {
            case DATABASE ->
                Listings.<Database>named()
                        .text(
                                "is_default",
                                database -> yesOrNo(database.name().last().equals(Namespace.DEFAULT.database())))
                        .text(
                                "is_current",
                                database -> yesOrNo(database.name().last().equals(namespace.database())))
                        .text("comment", Database::comment)
                        .of(chosen(Database.class, show));
            case SCHEMA ->
                Listings.<Schema>named()
                        .text("is_default", schema -> yesOrNo(schema.name().equals(Namespace.DEFAULT.schemaName())))
                        .text("is_current", schema -> yesOrNo(schema.name().equals(namespace.schemaName())))
                        .text("database_name", schema -> schema.name().parent().last())
                        .text("comment", Schema::comment)
                        .of(chosen(Schema.class, show));
            case TABLE -> tables(chosen(Table.class, show));
            case STAGE ->
                Listings.<Stage>inSchema()
                        .text("url", stage -> stage.internal() ? "" : stage.url())
                        .text("has_credentials", stage -> yesOrNo(stage.sealedCredentials() != null))
                        .text("comment", Stage::comment)
                        .text("region", Stage::region)
                        .text("type", stage -> stage.internal() ? "INTERNAL" : "EXTERNAL")
                        .text("cloud", Listings::cloud)
                        .text("storage_integration", Stage::integration)
                        .text("endpoint", Stage::endpoint)
                        .of(chosen(Stage.class, show));
            case FILE_FORMAT ->
                Listings.<FileFormat>inSchema()
                        .text("type", format -> FormatProperties.type(SqlParser.parseOptions(format.options())))
                        .text("comment", FileFormat::comment)
                        .text("format_options", FileFormat::options)
                        .of(chosen(FileFormat.class, show));
            case PIPE -> pipes(chosen(Pipe.class, show), true);
            case STORAGE_INTEGRATION, NOTIFICATION_INTEGRATION, INTEGRATION -> integrations(show);
        };
    }

    public ResultBatches columns(Statement.ShowColumns show) {
        Predicate<String> like = LikeFilter.of(show.like());
        QualifiedName scope = show.in() == null ? namespace.schemaName() : scope(show.in());
        boolean oneTable = show.in() != null && show.in().level() == ShowScope.Level.TABLE;
        List<Owned> columns = sorted(Table.class)
                .filter(table ->
                        oneTable ? table.name().equals(scope) : table.name().isInside(scope))
                .flatMap(table -> table.columns().stream().map(column -> new Owned(table, column)))
                .filter(owned -> like.test(owned.column().name()))
                .toList();
        return new ResultTable<Owned>()
                .text("table_name", owned -> owned.table().name().last())
                .text("schema_name", owned -> owned.table().name().parent().last())
                .text("column_name", owned -> owned.column().name())
                .text(
                        "data_type",
                        owned -> SnowflakeType.of(owned.column().type())
                                .json(owned.column().nullable()))
                .text("null?", owned -> String.valueOf(owned.column().nullable()))
                .text("default", owned -> Objects.toString(Descriptions.defaultOf(owned.column()), ""))
                .text("kind", owned -> "COLUMN")
                .text("expression", owned -> "")
                .text("comment", owned -> owned.column().comment())
                .text("database_name", owned -> owned.table().name().parts().get(0))
                .text(
                        "autoincrement",
                        owned -> owned.column().autoIncrement() == null ? "" : Descriptions.defaultOf(owned.column()))
                .text("type", owned -> owned.column().type().toString())
                .of(columns);
    }

    /** No rows, under the first of Snowflake's columns. */
    public ResultBatches absent(Statement.ShowAbsent show) {
        if (show.in() != null) {
            scope(show.in());
        }
        List<String> names = switch (show.subject()) {
            case VIEWS -> List.of("name", "reserved", "database_name", "schema_name", "owner", "comment", "text");
            case PROCEDURES, FUNCTIONS -> List.of("name", "schema_name");
            case SEQUENCES, STREAMS -> List.of("name", "database_name", "schema_name");
            case WAREHOUSES -> List.of("name", "state");
            case KEYS -> List.of("database_name", "schema_name", "table_name", "column_name", "key_sequence");
            case FOREIGN_KEYS -> List.of("pk_database_name", "pk_schema_name", "pk_table_name", "pk_column_name");
        };
        ResultTable<String> table = new ResultTable<String>().moment("created_on", none -> null);
        names.forEach(name -> table.text(name, none -> null));
        return table.of(List.of());
    }

    /** What a database or schema holds directly. */
    ResultBatches contents(Definition container) {
        return Listings.<Definition>named()
                .text("kind", object -> Definition.kindName(object.getClass()).toUpperCase(Locale.ROOT))
                .of(sorted(Definition.class)
                        .filter(object -> object.name().parent().equals(container.name()))
                        .toList());
    }

    ResultBatches pipes(List<Pipe> shown, boolean withRoleType) {
        CompiledPipes compiled = pipes.refresh();
        ResultTable<Pipe> table = Listings.<Pipe>inSchema()
                .text("definition", pipe -> pipe.copy().strip())
                .text("owner", pipe -> null)
                .text("notification_channel", pipe -> null)
                .text("comment", Pipe::comment)
                .text("integration", pipe -> null)
                .text(
                        "pattern",
                        pipe -> Optional.ofNullable(compiled.ready().get(pipe.name()))
                                .map(ready -> ready.plan().files().pattern().toString())
                                .filter(pattern -> !pattern.isEmpty())
                                .orElse(pipe.pattern()))
                .text("error_integration", Pipe::errorIntegration);
        return (withRoleType ? table.text("owner_role_type", pipe -> null) : table)
                .text(
                        "invalid_reason",
                        pipe -> Optional.ofNullable(compiled.broken().get(pipe.name()))
                                .map(BrokenPipe::reason)
                                .orElse(null))
                .text("kind", pipe -> "STAGE")
                .of(shown);
    }

    private static @Nullable String cloud(Stage stage) {
        return switch (Location.parse(stage.url()).scheme()) {
            case S3 -> "AWS";
            case GCS -> "GCP";
            case AZURE -> "AZURE";
            case FILE, STAGE -> null;
        };
    }

    static String yesOrNo(boolean value) {
        return value ? "Y" : "N";
    }

    private ResultBatches integrations(Statement.ShowObjects show) {
        List<AnyIntegration> shown = new ArrayList<>();
        if (show.kind() != ObjectKind.NOTIFICATION_INTEGRATION) {
            chosen(Integration.class, show)
                    .forEach(one -> shown.add(
                            new AnyIntegration(one.name(), "EXTERNAL_STAGE", "STORAGE", one.enabled(), one.comment())));
        }
        if (show.kind() != ObjectKind.STORAGE_INTEGRATION) {
            chosen(NotificationIntegration.class, show)
                    .forEach(one -> shown.add(new AnyIntegration(
                            one.name(), one.provider(), "NOTIFICATION", one.enabled(), one.comment())));
        }
        return new ResultTable<AnyIntegration>()
                .moment("created_on", one -> null)
                .text("name", one -> one.name().last())
                .text("type", AnyIntegration::type)
                .text("category", AnyIntegration::category)
                .text("enabled", one -> String.valueOf(one.enabled()))
                .text("comment", AnyIntegration::comment)
                .of(shown);
    }

    private ResultBatches tables(List<Table> tables) {
        Map<Long, List<TableSegment>> segments = new HashMap<>();
        try (Snapshot snapshot =
                store.versions().snapshot(tables.stream().map(Table::name).toList())) {
            tables.forEach(table -> snapshot.definitions()
                    .find(Table.class, table.name())
                    .ifPresent(now -> segments.put(table.id(), snapshot.segments(now))));
        }
        Function<Table, Stream<TableSegment>> live = table -> segments.getOrDefault(table.id(), List.of()).stream();
        return Listings.<Table>inSchema()
                .text("kind", table -> "TABLE")
                .text("comment", Table::comment)
                .number(
                        "rows",
                        table -> live.apply(table).mapToLong(TableSegment::rows).sum())
                .number(
                        "bytes",
                        table -> live.apply(table)
                                .mapToLong(segment -> segment.file().bytes())
                                .sum())
                .text("enable_schema_evolution", table -> yesOrNo(table.schemaEvolution()))
                .of(tables);
    }

    private static <T extends Definition> ResultTable<T> named() {
        return new ResultTable<T>()
                .moment("created_on", object -> null)
                .text("name", object -> object.name().last());
    }

    private static <T extends Definition> ResultTable<T> inSchema() {
        return Listings.<T>named()
                .text("database_name", object -> object.name().parts().get(0))
                .text("schema_name", object -> object.name().parent().last());
    }

    private <T extends Definition> List<T> chosen(Class<T> kind, Statement.ShowObjects show) {
        ShowScope.Level narrowest =
                kind == Database.class || kind == Integration.class || kind == NotificationIntegration.class
                        ? ShowScope.Level.ACCOUNT
                        : kind == Schema.class ? ShowScope.Level.DATABASE : ShowScope.Level.SCHEMA;
        ShowScope in = show.in() == null ? new ShowScope(narrowest, null) : show.in();
        if (in.level().compareTo(narrowest) > 0) {
            throw SqlException.invalid("A " + in.level().name().toLowerCase(Locale.ROOT) + " holds no "
                    + Definition.kindName(kind) + "s. Leave IN out.");
        }
        QualifiedName scope = scope(in);
        Predicate<String> like = LikeFilter.of(show.like());
        return sorted(kind)
                .filter(object ->
                        object.name().isInside(scope) && like.test(object.name().last()))
                .toList();
    }

    private <T extends Definition> Stream<T> sorted(Class<T> kind) {
        return definitions.all(kind).stream()
                .sorted(Comparator.comparing(
                        object -> String.join("\0", object.name().parts())));
    }

    private QualifiedName scope(ShowScope in) {
        return switch (in.level()) {
            case ACCOUNT -> QualifiedName.of();
            case DATABASE -> in.name() == null ? namespace.schemaName().parent() : resolve(Database.class, in.name());
            case SCHEMA -> in.name() == null ? namespace.schemaName() : resolve(Schema.class, in.name());
            case TABLE -> {
                if (in.name() == null) {
                    throw SqlException.invalid("IN TABLE needs the table's name.");
                }
                yield resolve(Table.class, in.name());
            }
        };
    }

    private QualifiedName resolve(Class<? extends Definition> kind, Name name) {
        return Names.resolve(kind, name, namespace, definitions).name();
    }
}
