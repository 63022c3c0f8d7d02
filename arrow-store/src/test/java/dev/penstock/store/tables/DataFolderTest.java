package dev.penstock.store.tables;

import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.Values;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path folder;

    @Test
    void aSecondOpenIsRefusedAndLeavesTheLockInPlace() throws Exception {
        try (DataFolder first = DataFolder.open(folder)) {
            assertThatThrownBy(() -> DataFolder.open(first.path().resolve(".")))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("is in use");
            assertThat(openInAnotherProcess()).contains("is in use");
        }
        DataFolder.open(folder).close();
    }

    @Test
    void aNewerFolderIsRefusedAndLeftAlone() throws IOException {
        Path version = Files.writeString(folder.resolve("format-version"), "2\n");

        assertThatThrownBy(() -> TableStore.open(folder)).hasMessageContaining("has format version 2");
        assertThat(version).hasContent("2");
        assertThat(DataFolder.catalogFile(folder)).doesNotExist();
    }

    @Test
    void aFolderMayHaveAnyName() throws IOException {
        Path odd = folder.resolve("a b%20 100%?mode=ro&x#é日本");
        Table table = new Table(
                StoreFixture.TABLE, 1, 2, List.of(new TableColumn(3, "V", VARCHAR, true)), Table.Compression.LZ4, "");
        Segment segment;
        try (TableStore store = TableStore.open(odd);
                SegmentWriter writer = store.warehouse().writer(store.leases().open(table), table)) {
            writer.append(
                    new BatchEncoder(table).encode(new ColumnBatch(List.of(Values.column(VARCHAR, List.of("a"))), 1)),
                    1);
            segment = writer.finish().get(0).segment();
            assertThat(Values.of(
                            store.warehouse()
                                    .read(segment, table.columns())
                                    .next()
                                    .column(0),
                            VARCHAR))
                    .containsExactly("a");
        }
        Path uncommitted = odd.resolve("tables").resolve(segment.key());
        assertThat(uncommitted).exists();

        TableStore.open(odd).close();

        assertThat(uncommitted).doesNotExist();
        assertThat(DataFolder.catalogFile(odd)).isNotEmptyFile();
        assertThat(folder.toFile().list()).hasSize(1);
    }

    private String openInAnotherProcess() throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Process process = new ProcessBuilder(
                        java.toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Opener.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    public static final class Opener {
        private Opener() {}

        public static void main(String[] arguments) {
            DataFolder.open(Path.of(arguments[0])).close();
        }
    }
}
