package dev.penstock.store.tables;

import static dev.penstock.store.definitions.StoredDefinitionsTest.EVERY_KIND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.HistoryReader;
import dev.penstock.store.sequences.Sequences;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

/** What a store does on every kind of catalog and warehouse. */
abstract class StoreContract extends RetentionContract {
    @Test
    void definitionsSurviveARestartAndIdsAreNotReused() {
        store.editor().change(draft -> {
            draft.remove(table);
            EVERY_KIND.forEach(draft::put);
            return draft;
        });

        crashAndRestart();

        assertThat(store.definitions().current().all(Definition.class)).containsExactlyInAnyOrderElementsOf(EVERY_KIND);
        assertThat(replaceTable().columns().get(0).id()).isGreaterThan(table.generation());
    }

    @Test
    void autoincrementValuesAreDenseInOneProcessAndNeverRepeatInAnother() {
        TableColumn id = new TableColumn(
                7, "ID", ColumnType.Whole.INT, false, null, new TableColumn.AutoIncrement(10, 5), "", null);
        Sequences first = new Sequences(catalog);
        assertThat(List.of(first.take(id, 3), first.take(id, 2_000_000), first.take(id, 1)))
                .containsExactly(10L, 25L, 10_000_025L);
        first.close();

        Sequences second = new Sequences(catalog);
        assertThat(second.take(id, 1)).isEqualTo(10_000_030L);
        long ofAnotherNode = new Sequences(catalog).take(id, 1);
        assertThat(ofAnotherNode).isGreaterThan(second.take(id, 1));
        assertThat(second.take(id, 1_000_000)).isGreaterThan(ofAnotherNode);
    }

    @Test
    void aReaderOfAPipesHistoryGetsEachLineOnceThoughAnEarlierBatchCommitsLater() throws IOException {
        announce("slow");
        LoadCommit slow = prepare(claim().orElseThrow(), file("slow", "1"));
        announce("a", "b", "c");
        commit(prepare(claim().orElseThrow(), file("a", "2"), file("b", "3"), file("c", "4")));
        List<String> read = new ArrayList<>();
        HistoryReader.Mark mark = HistoryReader.Mark.START;

        for (int poll = 0; poll < 6; poll++) {
            if (poll == 3) {
                commit(slow);
            }
            HistoryReader.Page page = store.history().since(PIPE, mark, Instant.EPOCH, 2);
            page.lines().forEach(line -> read.add(line.load().location()));
            mark = page.next();
        }

        assertThat(read).containsExactly("a", "b", "c", "slow");
    }

    @Test
    void aNewerCatalogIsRefused() {
        catalog.write(handle -> handle.execute("""
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', '', 0, TRUE)"""));

        assertThatThrownBy(this::crashAndRestart)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("The catalog has format version 99");
    }

    static int mark(Handle handle, String name) {
        return handle.execute("INSERT INTO queue_sizes VALUES (?, 0) ON CONFLICT (pipe) DO UPDATE SET files = 0", name);
    }

    List<String> marks() {
        return catalog.read(handle -> handle.select("SELECT pipe FROM queue_sizes ORDER BY pipe")
                .mapTo(String.class)
                .list());
    }
}
