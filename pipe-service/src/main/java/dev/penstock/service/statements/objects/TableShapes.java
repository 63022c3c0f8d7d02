package dev.penstock.service.statements.objects;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.binding.Types;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes tables from CREATE TABLE, and changes their shape where that loses nothing. */
final class TableShapes {
    private static final int MOST_COLUMNS = 10_000;

    private TableShapes() {}

    static Table define(QualifiedName name, Statement.CreateTable create, Draft draft) {
        if (create.columns().size() > MOST_COLUMNS) {
            throw SqlException.invalid(
                    "A table may have at most 10,000 columns.", create.name().position());
        }
        Set<String> names = new HashSet<>();
        List<TableColumn> columns = new ArrayList<>();
        for (ColumnDefinition column : create.columns()) {
            if (!names.add(column.name())) {
                throw SqlException.invalid("Column " + column.name() + " is declared twice.", column.position());
            }
            columns.add(new TableColumn(draft.newId(), column.name(), Types.resolve(column.type()), column.nullable()));
        }
        Options options = new Options(create.options(), "a table");
        Table.Compression compression =
                options.choice("COMPRESSION", Table.Compression.class).orElse(Table.Compression.LZ4);
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        return new Table(name, draft.newId(), draft.newId(), columns, compression, comment);
    }

    /** The existing table, with its rows, in the wanted shape: columns may be widened, and added at the end. */
    static Table keepingRows(Table existing, Table wanted, Statement.CreateTable create) {
        List<TableColumn> columns = new ArrayList<>(wanted.columns());
        for (int i = 0; i < Math.max(columns.size(), existing.columns().size()); i++) {
            TableColumn old = i < existing.columns().size() ? existing.columns().get(i) : null;
            TableColumn column = i < columns.size() ? columns.get(i) : null;
            String loss = lossIn(old, column);
            if (loss != null) {
                throw SqlException.invalid(
                        "Table " + existing.name() + " cannot be changed so: " + loss
                                + ". The config may only add a last column"
                                + " or widen one. To start the table afresh, run this as CREATE OR REPLACE TABLE in penstock sql --data-dir.",
                        column == null
                                ? create.name().position()
                                : create.columns().get(i).position());
            }
            if (old != null && column != null) {
                columns.set(i, new TableColumn(old.id(), column.name(), column.type(), column.nullable()));
            }
        }
        return new Table(
                existing.name(), existing.id(), existing.generation(), columns, wanted.compression(), wanted.comment());
    }

    private static @Nullable String lossIn(@Nullable TableColumn old, @Nullable TableColumn wanted) {
        if (old != null && (wanted == null || !wanted.name().equals(old.name()))) {
            return "its column " + old.name() + " would be dropped or moved";
        }
        TableColumn column = requireNonNull(wanted);
        if (!column.nullable() && (old == null || old.nullable())) {
            return "rows that it has may be NULL in " + column.name();
        }
        return old == null || holdsAllOf(column.type(), old.type())
                ? null
                : column.name() + " would go from " + old.type() + " to " + column.type();
    }

    /** Whether segments of the old type read as the new one, byte for byte. */
    private static boolean holdsAllOf(ColumnType type, ColumnType old) {
        if (type instanceof ColumnType.Text text && old instanceof ColumnType.Text oldText) {
            return text.maxCharacters() >= oldText.maxCharacters();
        }
        if (type instanceof ColumnType.Binary binary && old instanceof ColumnType.Binary oldBinary) {
            return binary.maxBytes() >= oldBinary.maxBytes();
        }
        if (type instanceof ColumnType.Whole whole && old instanceof ColumnType.Whole oldWhole) {
            return whole.precision() >= oldWhole.precision();
        }
        if (type instanceof ColumnType.Decimal decimal && old instanceof ColumnType.Decimal oldDecimal) {
            return decimal.scale() == oldDecimal.scale() && decimal.precision() >= oldDecimal.precision();
        }
        return type.equals(old);
    }
}
