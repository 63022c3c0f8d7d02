package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.service.api.wire.Bindings;
import dev.penstock.sql.parser.PreparedSql;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import java.util.Map;

/**
 * The body of a driver's {@code query-request}.
 *
 * @param parameters those that hold for this statement alone
 * @param detached whether the driver will ask for the result later, if at all
 */
record QueryRequest(PreparedSql sql, Bindings bindings, JsonNode parameters, boolean describeOnly, boolean detached) {
    static QueryRequest of(JsonNode body, Map<String, String> variables) {
        if (!body.path("sqlText").isTextual()) {
            throw new IllegalArgumentException("The body needs a \"sqlText\" that is a string.");
        }
        if (body.hasNonNull("bindStage")) {
            throw new IllegalArgumentException("\"bindStage\" is not supported. Send the values with their statement.");
        }
        return new QueryRequest(
                SqlParser.prepare(body.path("sqlText").asText(), variables),
                Bindings.parse(body.path("bindings")),
                body.path("parameters"),
                body.path("describeOnly").asBoolean(),
                body.path("asyncExec").asBoolean());
    }

    /** The statement with its values bound. A describe-only request may lack values, which are then NULL. */
    Statement statement() {
        return describeOnly && bindings.count() < sql.valueCount() ? sql.withNulls() : bindings.applyTo(sql);
    }
}
