package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.statements.StatementKind;
import dev.penstock.service.statements.executions.Execution;
import dev.penstock.service.statements.executions.Outcome;
import dev.penstock.service.statements.executions.Spool;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** Words a statement's result for one driver. */
record Results(Client client, ParameterLists parameterLists) {
    /** The first chunk comes with the reply, and the driver fetches the others. */
    Envelope of(Execution execution, DriverRows form, Outcome.Succeeded result) throws IOException {
        Spool rows = result.rows();
        ObjectNode data = head(execution.id(), execution.kind(), form, result.columns())
                .put("total", rows.rowCount())
                .put("returned", rows.rowCount());
        if (rows.chunks().size() > 1) {
            data.putObject("chunkHeaders")
                    .put("Authorization", "Snowflake Token=\"" + client.login().token() + "\"");
            ArrayNode chunks = data.putArray("chunks");
            for (int index = 1; index < rows.chunks().size(); index++) {
                Spool.Chunk chunk = rows.chunks().get(index);
                chunks.addObject()
                        .put("url", client.origin() + "/queries/" + execution.id() + "/chunks/" + index)
                        .put("rowCount", chunk.rows())
                        .put("uncompressedSize", chunk.bytes())
                        .put("compressedSize", chunk.bytes());
            }
        }
        return Envelope.withRowset(data, rows.open(0), rows.chunks().get(0).bytes());
    }

    /** For a statement that does not run here. */
    ObjectNode withoutRows(StatementKind<?> kind, DriverRows form) {
        ObjectNode data = head(UUID.randomUUID().toString(), kind, form, List.of());
        data.put("total", 0).put("returned", 0).putArray("rowset");
        return data;
    }

    /** The namespace is the session's own, since an earlier statement's result may be fetched late. */
    private ObjectNode head(String queryId, StatementKind<?> kind, DriverRows form, List<ResultColumn> columns) {
        Namespace namespace = client.session().namespace();
        ObjectNode data = Envelope.data()
                .put("queryId", queryId)
                .put("statementTypeId", kind.driverType().id())
                .put("queryResultFormat", "json")
                .put("version", 1)
                .put("finalDatabaseName", namespace.database())
                .put("finalSchemaName", namespace.schema())
                .put("finalRoleName", client.user().role().name())
                .putNull("finalWarehouseName")
                .put("numberOfBinds", form.valueCount())
                .put("arrayBindSupported", form.takesBatches());
        parameterLists.write(client.session().parameters(), data);
        describe(columns, data.putArray("rowtype"));
        describe(
                Collections.nCopies(form.valueCount(), new ResultColumn("", ColumnType.Text.VARCHAR)),
                data.putArray("metaDataOfBinds"));
        return data;
    }

    private static void describe(List<ResultColumn> columns, ArrayNode list) {
        for (ResultColumn column : columns) {
            SnowflakeType type = SnowflakeType.of(column.type());
            list.addObject()
                    .put("name", column.name())
                    .put("type", type.name())
                    .put("precision", type.precision())
                    .put("scale", type.scale())
                    .put("length", type.length())
                    .put("byteLength", type.byteLength())
                    .put("nullable", true)
                    .put("database", "")
                    .put("schema", "")
                    .put("table", "");
        }
    }
}
