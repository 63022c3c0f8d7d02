package dev.penstock.query.translation;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.PointInTime;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.streams.StreamRows.Part;
import dev.penstock.store.transactions.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates an entry of FROM that names a stored table or a stream. */
record StoredTables(Translation translation) {
    private static final List<ResultColumn> STREAM_COLUMNS = List.of(
            new ResultColumn("METADATA$ACTION", TypeRules.VARCHAR),
            new ResultColumn("METADATA$ISUPDATE", TypeRules.BOOLEAN),
            new ResultColumn("METADATA$ROW_ID", TypeRules.VARCHAR));

    From from(Relation.Table relation) {
        Environment environment = translation.environment();
        Definitions definitions = environment.definitions();
        Stream stream = definitions
                .find(Stream.class, Names.qualify(Table.class, relation.name(), environment.namespace()))
                .orElse(null);
        if (stream != null) {
            Output rows = rowsOf(stream, tableOf(stream, definitions));
            Relation.Alias alias = relation.alias();
            return alias == null
                    ? From.of(rows, stream.name().parts(), translation)
                    : From.of(rows.renamed(alias.columns(), alias.position()), List.of(alias.name()), translation);
        }
        Table table = Names.resolve(Table.class, relation.name(), environment.namespace(), definitions);
        return from(new TableSource.Current(table), relation);
    }

    /** A table with an AT or BEFORE clause. {@code isNamedQuery} is true if a WITH clause hides any table of that name. */
    From fromPast(Relation.Table relation, PointInTime point, boolean isNamedQuery) {
        Environment environment = translation.environment();
        QualifiedName name = Names.qualify(Table.class, relation.name(), environment.namespace());
        Definitions definitions = environment.definitions();
        if (isNamedQuery
                || (definitions.find(Table.class, name).isEmpty()
                        && definitions.all(Definition.class).stream()
                                .anyMatch(other -> other.name().equals(name)))) {
            throw SqlException.invalid(
                    "AT and BEFORE take only a stored table, which " + relation.name()
                            + " is not. Put the clause on the table that it reads.",
                    point.position());
        }
        Table table = Names.resolve(Table.class, relation.name(), environment.namespace(), definitions);
        if (environment.openStore() == null) {
            // A dry translation needs only the columns, which are the same at every version.
            return from(new TableSource.Current(table), relation);
        }
        long version = new PastVersions(
                        environment.store().timeTravel(), environment::evaluate, environment.queryStart())
                .find(table, point);
        return from(new TableSource.AtVersion(table, version), relation);
    }

    From from(TableSource source, Relation.Table relation) {
        Scan scan = translation.scan(source, List.of(RowSource.FILE_NAME));
        scan.standsFor(relation);
        return From.ofTable(scan, relation.alias(), translation);
    }

    static Table tableOf(Stream stream, Definitions definitions) {
        return stream.table(definitions)
                .orElseThrow(() -> new SqlException(
                        "091901",
                        "01000",
                        "The table of stream " + stream.name() + ", " + stream.tableName()
                                + ", was dropped or replaced. UNDROP the table, or create the stream again.",
                        null));
    }

    private Output rowsOf(Stream stream, Table table) {
        String values = IntStream.range(0, table.columns().size())
                .mapToObj(index -> "c" + index)
                .collect(Collectors.joining(", "));
        List<String> branches = new ArrayList<>(List.of(part(stream, table, Part.INSERTED, values)));
        if (!stream.appendOnly()) {
            branches.add(part(stream, table, Part.DELETED, values));
            // A row whose updates left every value as it was is no change.
            branches.add("(SELECT * FROM (%s UNION ALL %s) QUALIFY count(*) OVER (PARTITION BY row_id, %s) = 1)"
                    .formatted(
                            part(stream, table, Part.BEFORE_UPDATE, values),
                            part(stream, table, Part.AFTER_UPDATE, values),
                            values));
        }
        List<ResultColumn> columns = new ArrayList<>();
        table.columns().forEach(column -> columns.add(new ResultColumn(column.name(), column.type())));
        columns.addAll(STREAM_COLUMNS);
        return new Output(
                "SELECT %s, action, is_update, printf('%%016x', row_id) FROM (%s)"
                        .formatted(values, String.join(" UNION ALL ", branches)),
                columns);
    }

    private String part(Stream stream, Table table, Part part, String values) {
        Scan scan = translation.scan(new TableSource.OfStream(table, stream, part), List.of(RowSource.ROW_ID));
        return "SELECT *, '%s' AS action, %s AS is_update FROM (%s) part(%s, row_id)"
                .formatted(
                        part == Part.INSERTED || part == Part.AFTER_UPDATE ? "INSERT" : "DELETE",
                        part == Part.BEFORE_UPDATE || part == Part.AFTER_UPDATE,
                        scan.rowsSql(),
                        values);
    }
}
