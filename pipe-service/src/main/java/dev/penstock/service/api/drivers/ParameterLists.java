package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.service.statements.session.Parameters;
import java.time.ZoneId;
import java.util.Map;
import java.util.regex.Pattern;

/** Session parameters as drivers send them and are told them. The zone is the daemon's. */
record ParameterLists(ZoneId zone) {
    /** What JDBC notes for itself, and sends along. It keeps QUERY_TIMEOUT with a timer of its own. */
    private static final Pattern OWN_NOTES = Pattern.compile("(?i)_.*|NEW_SQL_FORMAT|QUERY_TIMEOUT");

    Parameters read(JsonNode stated, Parameters before) {
        Parameters after = before;
        for (Map.Entry<String, JsonNode> field : stated.properties()) {
            if (!field.getValue().isNull() && !OWN_NOTES.matcher(field.getKey()).matches()) {
                after = after.with(field.getKey(), field.getValue().asText(), zone);
            }
        }
        return after;
    }

    /** Drivers take a value by its JSON type. */
    void write(Parameters parameters, ObjectNode data) {
        ArrayNode list = data.putArray("parameters");
        for (Parameters.Parameter parameter : parameters.list(zone)) {
            ObjectNode entry = list.addObject().put("name", parameter.name());
            String value = parameter.value();
            if (value.matches("(?i)true|false")) {
                entry.put("value", Boolean.parseBoolean(value));
            } else if (value.matches("0|[1-9][0-9]{0,17}")) {
                entry.put("value", Long.parseLong(value));
            } else {
                entry.put("value", value);
            }
        }
    }
}
