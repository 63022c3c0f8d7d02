package dev.penstock.service.statements.show;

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

/** Executes SHOW for kinds of object that Penstock does not have, which database browsers ask for. */
public record ShowAbsentExecutor(Definitions definitions, Namespace namespace) {
    /** An empty result with the leading columns of Snowflake's. The IN clause must still name something that exists. */
    public ResultBatches execute(Statement.ShowAbsent show) {
        if (show.in() != null) {
            new ObjectFinder(definitions, namespace).scope(show.in());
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

}
