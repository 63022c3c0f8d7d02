package dev.penstock.service.statements.objects;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads column definitions from the result of a USING TEMPLATE query. Errors are reported at the given position. */
record TemplateColumns(Position position) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_NAME_LENGTH = 255;

    List<ColumnDefinition> columns(Rows rows) {
        List<@Nullable Object> row = rows.next();
        if (row == null || row.size() != 1 || !(row.get(0) instanceof String text) || rows.next() != null) {
            throw notAnArray();
        }
        JsonNode array = parse(text);
        if (!array.isArray()) {
            throw notAnArray();
        }
        if (array.isEmpty()) {
            throw SqlException.invalid("The template has no columns. Check that its query finds files.", position);
        }
        List<JsonNode> entries = new ArrayList<>();
        array.forEach(entries::add);
        entries.sort(Comparator.comparingLong(entry -> entry.path("ORDER_ID").asLong()));
        return entries.stream().map(this::column).toList();
    }

    private JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw notAnArray();
        }
    }

    private ColumnDefinition column(JsonNode entry) {
        JsonNode name = entry.path("COLUMN_NAME");
        JsonNode type = entry.path("TYPE");
        JsonNode nullable = entry.path("NULLABLE");
        if (!name.isTextual() || !type.isTextual() || !nullable.isBoolean()) {
            throw SqlException.invalid(
                    "Each object of a template needs COLUMN_NAME and TYPE as text, and NULLABLE as a boolean.",
                    position);
        }
        if (name.asText().isEmpty() || name.asText().length() > MAX_NAME_LENGTH) {
            throw SqlException.invalid("A COLUMN_NAME takes 1 to " + MAX_NAME_LENGTH + " characters.", position);
        }
        return new ColumnDefinition(
                name.asText(), type(type.asText()), nullable.asBoolean(), null, null, null, position);
    }

    private TypeName type(String text) {
        String problem = "'" + text + "' in the template is not a type.";
        Expression parsed;
        try {
            parsed = SqlParser.parseExpression("NULL::" + text);
        } catch (SqlException e) {
            throw SqlException.invalid(problem, position);
        }
        if (parsed instanceof Expression.Cast cast && cast.operand() instanceof Expression.NullLiteral) {
            return new TypeName(cast.type().name(), cast.type().arguments(), position);
        }
        throw SqlException.invalid(problem, position);
    }

    private SqlException notAnArray() {
        return SqlException.invalid(
                "The query of USING TEMPLATE must give one array, as in SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*)) FROM TABLE(INFER_SCHEMA(...)).",
                position);
    }
}
