package dev.penstock.query.translation;

import dev.penstock.expressions.functions.SessionFact;
import dev.penstock.expressions.tree.Call;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a query against definitions alone, with no store and no stage, as a draft of the definitions needs. */
public final class DryTranslation {
    /** Ends a translation that cannot go on without reading data. */
    static final class NeedsData extends RuntimeException {
        NeedsData() {
            super(null, null, false, false);
        }
    }

    private static final ExternalTables UNREAD = new ExternalTables() {
        @Override
        public ExternalTable stage(StagePath location, List<Option> options, int highestPosition) {
            throw new NeedsData();
        }

        @Override
        public Optional<ExternalTable> function(String upperCaseName, List<TableFunctionArgument> arguments) {
            throw new NeedsData();
        }

        @Override
        public Optional<ExternalTable> view(QualifiedName name) {
            if (name.parent().last().equals("INFORMATION_SCHEMA")) {
                throw new NeedsData();
            }
            return Optional.empty();
        }

        @Override
        public String pipeStatus(String pipe) {
            return "{}";
        }

        @Override
        public String ddl(String kind, String name, boolean fullNames) {
            return "";
        }

        @Override
        public String current(SessionFact fact) {
            return "";
        }

        @Override
        public @Nullable String lastQueryId(int back) {
            return null;
        }
    };

    private DryTranslation() {}

    /**
     * The query's columns. Empty if they depend on data: if it reads a stage, a table function or INFORMATION_SCHEMA, or
     * pivots on values that it must find.
     *
     * @throws SqlException for an error that comes before any such part
     */
    public static Optional<List<ResultColumn>> columns(
            Query query, Definitions definitions, Namespace namespace, ZoneId zone) {
        Environment.Constants constants = (constant, names, externals) -> {
            throw new NeedsData();
        };
        try {
            return Optional.of(Plan.of(
                            query,
                            new Environment(null, definitions, namespace, UNREAD, constants, zone, Instant.now()),
                            null)
                    .columns());
        } catch (NeedsData unknown) {
            return Optional.empty();
        } catch (StackOverflowError overflow) {
            // The caller's thread has a smaller stack than those that run queries.
            throw Call.tooComplex();
        }
    }
}
