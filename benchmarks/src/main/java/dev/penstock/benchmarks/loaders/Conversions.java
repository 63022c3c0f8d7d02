package dev.penstock.benchmarks.loaders;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes the rows of CSV files, as DuckDB reads them, in the formats that no peer writes. */
public final class Conversions {
    private Conversions() {}

    private interface Author {
        void write(ResultSet rows, Path file) throws IOException, SQLException;
    }

    public static void toAvro(DataSet csv, Path folder) throws IOException, SQLException {
        Schema schema = Schema.createRecord(
                "row",
                null,
                null,
                false,
                csv.fields().stream()
                        .map(field -> new Schema.Field(field.name(), avroType(field.type())))
                        .toList());
        convert(csv, folder, "avro", (rows, file) -> {
            try (var out = new DataFileWriter<GenericData.Record>(new GenericDatumWriter<>(schema))
                    .create(schema, file.toFile())) {
                while (rows.next()) {
                    var record = new GenericData.Record(schema);
                    for (int i = 0; i < csv.fields().size(); i++) {
                        record.put(i, avroValue(rows, i + 1, csv.fields().get(i).type()));
                    }
                    out.append(record);
                }
            }
        });
    }

    public static void toXml(DataSet csv, Path folder) throws IOException, SQLException {
        convert(csv, folder, "xml", (rows, file) -> {
            try (Writer out = Files.newBufferedWriter(file)) {
                while (rows.next()) {
                    out.write("<row>\n");
                    for (Field field : csv.fields()) {
                        String text = rows.getString(field.name())
                                .replace("&", "&amp;")
                                .replace("<", "&lt;");
                        out.write("  <" + field.name() + ">" + text + "</" + field.name() + ">\n");
                    }
                    out.write("</row>\n");
                }
            }
        });
    }

    private static void convert(DataSet csv, Path folder, String extension, Author author)
            throws IOException, SQLException {
        try (DuckDb database = new DuckDb("");
                Statement statement = database.connection().createStatement()) {
            database.execute("CREATE TABLE source AS " + DuckDbLoader.select(new Job(csv)));
            int files = csv.files().size();
            for (int file = 0; file < files; file++) {
                try (ResultSet rows = statement.executeQuery("FROM source WHERE rowid % " + files + " = " + file)) {
                    author.write(rows, folder.resolve(file + "." + extension));
                }
            }
        }
    }

    private static Schema avroType(Field.Type type) {
        return switch (type) {
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIMESTAMP -> LogicalTypes.localTimestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
            case VARCHAR, DECIMAL -> Schema.create(Schema.Type.STRING);
        };
    }

    private static Object avroValue(ResultSet row, int column, Field.Type type) throws SQLException {
        return switch (type) {
            case BIGINT, DOUBLE, BOOLEAN -> row.getObject(column);
            case DATE -> (int) row.getObject(column, LocalDate.class).toEpochDay();
            case TIMESTAMP ->
                row.getObject(column, LocalDateTime.class)
                        .toInstant(ZoneOffset.UTC)
                        .toEpochMilli();
            case VARCHAR, DECIMAL -> row.getString(column);
        };
    }
}
