package dev.penstock.cli.editing;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.sql.parser.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Fetches object and column names for Tab completion, and caches them until the next prompt. */
final class CatalogNames {
    private static final long TIMEOUT_SECONDS = 3;

    enum Kind {
        DATABASE,
        SCHEMA,
        TABLE,
        STAGE,
        PIPE
    }

    private final SqlConnection connection;
    private final Map<String, List<String>> byStatement = new HashMap<>();

    CatalogNames(SqlConnection connection) {
        this.connection = connection;
    }

    void forget() {
        byStatement.clear();
    }

    /** The names of a kind in the qualifier's database or schema, or in the current one if it is empty. */
    List<String> of(Kind kind, String qualifier) {
        if (qualifier.isEmpty()) {
            return ask("SHOW " + kind + "S", "name");
        }
        return kind == Kind.DATABASE
                ? List.of()
                : ask("SHOW " + kind + "S IN " + (kind == Kind.SCHEMA ? "DATABASE " : "SCHEMA ") + qualifier, "name");
    }

    /** The table's columns, or if it is empty, those of every table in the current schema. */
    List<String> columns(String table) {
        return ask("SHOW COLUMNS" + (table.isEmpty() ? "" : " IN TABLE " + table), "column_name");
    }

    /** Runs a SHOW statement once. An error or a timeout just gives no candidates. */
    private List<String> ask(String statement, String column) {
        return byStatement.computeIfAbsent(
                statement,
                unknown -> CompletableFuture.supplyAsync(() -> fetch(statement, column))
                        .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                        .exceptionally(failure -> List.of())
                        .join());
    }

    private List<String> fetch(String statement, String column) {
        try (ClientResult result = connection.runInternal(statement)) {
            int index = result.rows().columns().stream()
                    .map(ResultColumn::name)
                    .toList()
                    .indexOf(column);
            List<String> names = new ArrayList<>();
            for (List<@Nullable Object> row = result.rows().next();
                    row != null;
                    row = result.rows().next()) {
                names.add(String.valueOf(row.get(index)));
            }
            // Drop names with control characters, which the terminal would act on.
            names.removeIf(name -> name.chars().anyMatch(Character::isISOControl));
            return names.stream().map(SqlText::identifier).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
