package dev.penstock.service.statements.relations;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The INFORMATION_SCHEMA views that describe one database's objects, with the main columns of Snowflake's. */
record InformationSchema(Definitions definitions, QualifiedName database) {
    private record ColumnRow(Table table, TableColumn column, SnowflakeType type, long position) {}

    Optional<ExternalTable> view(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "DATABASES" ->
                        ResultRelation.of(
                                new ResultTable<Database>()
                                        .text("DATABASE_NAME", one -> one.name().last())
                                        .text("COMMENT", Database::comment),
                                definitions.all(Database.class)::iterator);
                    case "SCHEMATA" ->
                        ResultRelation.of(
                                new ResultTable<Schema>()
                                        .text("CATALOG_NAME", schema -> database.last())
                                        .text(
                                                "SCHEMA_NAME",
                                                schema -> schema.name().last())
                                        .text("COMMENT", Schema::comment),
                                inDatabase(Schema.class)::iterator);
                    case "TABLES" ->
                        ResultRelation.of(
                                this.<Table>ofTable(table -> table)
                                        .text("TABLE_TYPE", table -> "BASE TABLE")
                                        .text("COMMENT", Table::comment),
                                inDatabase(Table.class)::iterator);
                    case "COLUMNS" -> columns();
                    default -> null;
                });
    }

    private ExternalTable columns() {
        List<ColumnRow> columns = new ArrayList<>();
        for (Table table : inDatabase(Table.class)) {
            long position = 0;
            for (TableColumn column : table.columns()) {
                columns.add(new ColumnRow(table, column, SnowflakeType.of(column.type()), ++position));
            }
        }
        Predicate<ColumnRow> fixed = row -> row.type().name().equals("fixed");
        return ResultRelation.of(
                ofTable(ColumnRow::table)
                        .text("COLUMN_NAME", row -> row.column().name())
                        .number("ORDINAL_POSITION", ColumnRow::position)
                        .text("COLUMN_DEFAULT", row -> row.column().defaultSql())
                        .text("IS_NULLABLE", row -> row.column().nullable() ? "YES" : "NO")
                        .text("DATA_TYPE", row -> dataType(row.type()))
                        .number(
                                "CHARACTER_MAXIMUM_LENGTH",
                                row -> toLong(row.type().length()))
                        .number(
                                "NUMERIC_PRECISION",
                                row -> toLong(fixed.test(row) ? row.type().precision() : null))
                        .number(
                                "NUMERIC_SCALE",
                                row -> toLong(fixed.test(row) ? row.type().scale() : null))
                        .number(
                                "DATETIME_PRECISION",
                                row -> toLong(
                                        fixed.test(row) ? null : row.type().scale()))
                        .text("IS_IDENTITY", row -> row.column().autoIncrement() == null ? "NO" : "YES")
                        .text("COMMENT", row -> row.column().comment()),
                columns::iterator);
    }

    private <T> ResultTable<T> ofTable(Function<T, Table> table) {
        return new ResultTable<T>()
                .text("TABLE_CATALOG", item -> database.last())
                .text("TABLE_SCHEMA", item -> table.apply(item).name().parent().last())
                .text("TABLE_NAME", item -> table.apply(item).name().last());
    }

    private <T extends Definition> List<T> inDatabase(Class<T> kind) {
        Names.require(Database.class, database, null, definitions);
        return definitions.all(kind).stream()
                .filter(object -> object.name().isInside(database))
                .toList();
    }

    private static String dataType(SnowflakeType type) {
        return switch (type.name()) {
            case "fixed" -> "NUMBER";
            case "real" -> "FLOAT";
            default -> type.name().toUpperCase(Locale.ROOT);
        };
    }

    private static @Nullable Long toLong(@Nullable Integer number) {
        return number == null ? null : Long.valueOf(number);
    }
}
