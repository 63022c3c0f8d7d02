package dev.penstock.query.translation;

import dev.penstock.expressions.functions.QuerySession;
import dev.penstock.expressions.functions.SessionFact;
import dev.penstock.expressions.names.Names;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query is translated against.
 *
 * @param openStore null in a {@link DryTranslation}
 * @param zone the session's time zone
 * @param queryStart the value of CURRENT_TIMESTAMP
 */
public record Environment(
        @Nullable TableStore openStore,
        Definitions definitions,
        Namespace namespace,
        ExternalTables externals,
        Constants constants,
        ZoneId zone,
        Instant queryStart)
        implements QuerySession {
    public record ColumnValues(ColumnType type, List<@Nullable Object> values) {}

    /** Runs the small queries whose results the translation needs, such as the arguments of a table function. */
    public interface Constants {
        /** The values of a query that must have one column. */
        ColumnValues onlyColumn(Query query, Namespace namespace, ExternalTables externals);
    }

    public TableStore store() {
        if (openStore == null) {
            throw new DryTranslation.NeedsData();
        }
        return openStore;
    }

    /** The environment of a view's query. */
    Environment inside(QualifiedName view) {
        Namespace own = namespace.inside(view);
        return new Environment(openStore, definitions, own, externals.in(own), constants, zone, queryStart);
    }

    ColumnValues onlyColumn(Query query) {
        return constants.onlyColumn(query, namespace, externals);
    }

    @Nullable
    Object evaluate(Expression expression) {
        return onlyColumn(new Query(List.of(), new QueryBody.Values(List.of(List.of(expression))), List.of(), null, 0))
                .values()
                .get(0);
    }

    @Override
    public String ddl(String kind, String name, boolean fullNames) {
        return externals.ddl(kind, name, fullNames);
    }

    @Override
    public @Nullable String current(SessionFact fact) {
        return externals.current(fact);
    }

    @Override
    public @Nullable String lastQueryId(int index) {
        return externals.lastQueryId(index);
    }

    @Override
    public String pipeStatus(String pipe) {
        return externals.pipeStatus(pipe);
    }

    @Override
    public boolean streamHasData(String name) {
        Stream stream = Names.resolve(Stream.class, SqlParser.parseName(name), namespace, definitions);
        StoredTables.tableOf(stream, definitions);
        return openStore != null && openStore.streams().hasData(stream);
    }
}
