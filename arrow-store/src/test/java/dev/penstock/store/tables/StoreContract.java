package dev.penstock.store.tables;

import static dev.penstock.store.definitions.StoredDefinitionsTest.EVERY_KIND;
import static dev.penstock.store.tables.FaultyDatabase.Fault.COMMIT_LOST;
import static dev.penstock.store.tables.FaultyDatabase.Fault.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.sequences.Sequences;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

/** What a store does on every kind of catalog and warehouse. */
abstract class StoreContract extends CleanUpContract {
    @Test
    void definitionsSurviveARestartAndIdsAreNotReused() {
        store.definitions().change(draft -> {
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
    void aNewerCatalogIsRefused() {
        catalog.write(handle -> handle.execute("""
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', '', 0, TRUE)"""));

        assertThatThrownBy(this::crashAndRestart)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("The catalog has format version 99");
    }

    @Test
    void aWriteThatFailsInAGroupFailsAlone() {
        List<CompletableFuture<Boolean>> writes;
        try (Turnstile turnstile = new Turnstile(catalog)) {
            writes = List.of(
                    queue(turnstile, "first", handle -> {}),
                    queue(turnstile, "bad statement", handle -> handle.execute("DELETE FROM nowhere")),
                    queue(turnstile, "error", handle -> {
                        throw new StackOverflowError();
                    }),
                    queue(turnstile, "last", handle -> {}));
        }

        assertThat(writes.get(0).join() && writes.get(3).join()).isTrue();
        assertThatThrownBy(writes.get(1)::join)
                .cause()
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("nowhere");
        assertThatThrownBy(writes.get(2)::join).cause().isInstanceOf(StackOverflowError.class);
        assertThat(marks()).containsExactly("first", "last");
    }

    @Test
    void whenAGroupsCommitFailsNoneOfItsWritesClaimsSuccess() {
        assertWholeGroupFails(handle -> {}, NONE, COMMIT_LOST);
    }

    @Test
    void whenTheDatabaseUndoesAGroupMidWayNoneOfItsWritesClaimsSuccess() {
        assertWholeGroupFails(handle -> handle.execute("ROLLBACK"));
    }

    private void assertWholeGroupFails(Consumer<Handle> middle, FaultyDatabase.Fault... commits) {
        List<CompletableFuture<Boolean>> writes;
        try (Turnstile turnstile = new Turnstile(catalog)) {
            writes = List.of(
                    queue(turnstile, "a", handle -> {}),
                    queue(turnstile, "b", middle),
                    queue(turnstile, "c", handle -> {}));
            faults.nextCommits(commits);
        }

        writes.forEach(write -> assertThatThrownBy(write::join).cause().isInstanceOf(StoreException.class));
        assertThat(marks()).isEmpty();
        Stream.of("d", "e").forEach(name -> catalog.write(handle -> mark(handle, name)));
        assertThat(marks()).containsExactly("d", "e");
    }

    private CompletableFuture<Boolean> queue(Turnstile turnstile, String name, Consumer<Handle> then) {
        return turnstile.queue(() -> catalog.write(handle -> {
            mark(handle, name);
            then.accept(handle);
            return true;
        }));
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
