package dev.penstock.store.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.columns.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Later releases must open what this one stores, so the text below may gain lines but never change. */
public class StoredDefinitionsTest {
    private static final QualifiedName SCHEMA = Namespace.DEFAULT.schemaName();

    public static final List<Definition> EVERY_KIND = List.of(
            new Database(SCHEMA.parent(), ""),
            new Schema(SCHEMA, ""),
            new FileFormat(SCHEMA.child("a \"b\".é"), "TYPE = CSV", "f"),
            new Pipe(
                    SCHEMA.child("P"),
                    "COPY",
                    Namespace.DEFAULT,
                    null,
                    true,
                    false,
                    Pipe.OnFileChange.HOLD,
                    9,
                    true,
                    "p",
                    false,
                    null),
            new Stage(SCHEMA.child("S"), "s3://b/", "r", null, "sealed", "TYPE = JSON", "s"),
            new Table(
                    SCHEMA.child("S"),
                    1,
                    2,
                    IntStream.range(0, Values.EVERY_TYPE.size())
                            .mapToObj(i -> new TableColumn(i, "C", Values.EVERY_TYPE.get(i), i > 0))
                            .toList(),
                    Table.Compression.ZSTD,
                    "t"));

    private static final String STORED = """
            MAIN database {"kind":"database","name":{"parts":["MAIN"]},"comment":""}
            MAIN.PUBLIC schema {"kind":"schema","name":{"parts":["MAIN","PUBLIC"]},"comment":""}
            MAIN.PUBLIC."a ""b"".é" file format {"kind":"file format","name":{"parts":["MAIN","PUBLIC","a \\"b\\".é"]},\
            "options":"TYPE = CSV","comment":"f"}
            MAIN.PUBLIC.P pipe {"kind":"pipe","name":{"parts":["MAIN","PUBLIC","P"]},"copy":"COPY",\
            "namespace":{"database":"MAIN","schema":"PUBLIC"},"pattern":null,"autoIngest":true,"backfill":false,\
            "onFileChange":"HOLD","sweepMillis":9,"configured":true,"comment":"p"}
            MAIN.PUBLIC.S stage {"kind":"stage","name":{"parts":["MAIN","PUBLIC","S"]},"url":"s3://b/","region":"r",\
            "endpoint":null,"sealedCredentials":"sealed","fileFormat":"TYPE = JSON","comment":"s"}
            MAIN.PUBLIC.S table {"kind":"table","name":{"parts":["MAIN","PUBLIC","S"]},"id":1,"generation":2,"columns":[\
            {"id":0,"name":"C","type":{"type":"whole","precision":19},"nullable":false},\
            {"id":1,"name":"C","type":{"type":"decimal","precision":38,"scale":4},"nullable":true},\
            {"id":2,"name":"C","type":{"type":"real"},"nullable":true},\
            {"id":3,"name":"C","type":{"type":"bool"},"nullable":true},\
            {"id":4,"name":"C","type":{"type":"binary","maxBytes":8388608},"nullable":true},\
            {"id":5,"name":"C","type":{"type":"text","maxCharacters":16777216},"nullable":true},\
            {"id":6,"name":"C","type":{"type":"date"},"nullable":true},\
            {"id":7,"name":"C","type":{"type":"time","precision":6},"nullable":true},\
            {"id":8,"name":"C","type":{"type":"time","precision":9},"nullable":true},\
            {"id":9,"name":"C","type":{"type":"timestamp","precision":6,"zoned":false},"nullable":true},\
            {"id":10,"name":"C","type":{"type":"timestamp","precision":9,"zoned":true},"nullable":true},\
            {"id":11,"name":"C","type":{"type":"json","kind":"VARIANT"},"nullable":true}],\
            "compression":"ZSTD","comment":"t"}
            """;

    @Test
    void theStoredFormNeverChanges(@TempDir Path folder) {
        try (Catalog catalog = Catalog.sqlite(folder.resolve("catalog.db"))) {
            Draft draft = new DefinitionStore(catalog).current().edit();
            EVERY_KIND.forEach(draft::put);
            catalog.write(handle -> DefinitionStore.save(handle, draft));

            List<String> stored = catalog.read(handle -> handle.select(
                            "SELECT name || ' ' || kind || ' ' || body FROM definitions ORDER BY name, kind")
                    .mapTo(String.class)
                    .list());
            assertThat(stored).isEqualTo(STORED.lines().toList());
            assertThat(new DefinitionStore(catalog).current().all(Definition.class))
                    .isEqualTo(EVERY_KIND);
        }
    }
}
