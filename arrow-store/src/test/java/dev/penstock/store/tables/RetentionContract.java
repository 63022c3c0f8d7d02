package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.clones.TableCloner;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Dropped;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.verify.Verifier;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The part of {@link StoreContract} about the retained past, and about tables that are dropped, renamed or cloned. */
abstract class RetentionContract extends CompactionContract {
    private static final QualifiedName OTHER = TABLE.parent().child("U");

    /** By file, the rows that a table holds. */
    private record Model(Table table, Map<String, List<String>> files) {
        Model as(Table other) {
            return new Model(other, new HashMap<>(files));
        }
    }

    @Test
    void thePastLastsForTheRetentionAndThenItsFilesGo() throws IOException {
        keepPast();
        load(file("a", "1"));
        pass(Duration.ofHours(1));
        load(file("a", "2"));
        pass(Duration.ofHours(23).plusMinutes(30));
        expire();
        assertThat(rowsAgo(Duration.ofHours(23).plusMinutes(45))).containsExactly("1");
        assertThat(rowsAgo(Duration.ofHours(1))).containsExactly("2");
        assertThatThrownBy(() -> rowsAgo(Duration.ofHours(25)))
                .hasMessageContaining("DATA_RETENTION_TIME_IN_DAYS is 1");

        pass(Duration.ofHours(1));
        expire();
        assertThat(rowsAgo(Duration.ofHours(23))).containsExactly("2");
        assertOnlyLiveSegmentsAreStored();
        assertThat(texts("SELECT version FROM table_changes")).isEmpty();
    }

    @Test
    void allVersionsOfATransactionHaveOneTime() throws IOException {
        keepPast();
        Lease lease = store.leases().open(table);
        List<TableChange> changes = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            changes.add(TableChange.insert(
                    table,
                    prepare(store, lease, null, List.of(file("f" + i, "r"))).segments()));
        }
        store.committer().commit(lease, () -> new Transaction(changes, List.of(), null));

        assertThat(texts("SELECT count(*) FROM table_changes GROUP BY committed_at"))
                .containsExactly("20");
    }

    @Test
    void aShortDiskTakesTheOldestPastFirstAndNothingThatAStreamHasYetToRead() throws IOException {
        keepPast();
        for (String row : List.of("1", "2", "3")) {
            load(file("a", row));
            pass(Duration.ofHours(1));
        }
        Stream stream = createStream();
        load(file("a", "4"));

        assertThat(store.pastEraser().makeRoom(1)).isTrue();
        assertThat(rowsAgo(Duration.ofMinutes(90))).containsExactly("2");
        assertThatThrownBy(() -> rowsAgo(Duration.ofMinutes(150))).hasMessageContaining("The disk ran short");

        assertThat(store.pastEraser().makeRoom(Long.MAX_VALUE)).isTrue();
        assertThat(store.pastEraser().makeRoom(Long.MAX_VALUE)).isFalse();
        cleanUp();
        assertThat(storedKeys()).hasSize(2);
        assertThat(store.streams().hasData(stream)).isTrue();
    }

    @Test
    void aDroppedTableKeepsItsRowsAndItsStreamsPositionOnlyWhileItCanBeUndropped() throws IOException {
        keepPast();
        Stream stream = createStream();
        load(file("a", "1"));
        edit(draft -> draft.remove(table));
        pass(Duration.ofHours(23));
        expire();
        undrop();
        assertThat(rows()).containsExactly("1");
        assertThat(store.streams().hasData(stream)).isTrue();

        edit(draft -> draft.remove(table));
        Dropped seen = store.droppedObjects().latest(Table.class, TABLE).orElseThrow();
        pass(Duration.ofHours(25));
        expire();
        expire();
        assertThatThrownBy(() -> edit(draft -> draft.restore(seen))).hasMessageContaining("erased");
        assertThat(storedKeys()).isEmpty();
        assertThat(texts("SELECT holder FROM version_holds UNION ALL SELECT name FROM dropped_objects"))
                .isEmpty();
    }

    @Test
    void eachTableReplacesOnlyItsOwnRowsThroughSwapsClonesAndUndrops(@TempDir Path noSegments) throws IOException {
        long seed = Long.getLong("seed", 0);
        Random random = new Random(seed);
        keepPast();
        Model current = new Model(table, new HashMap<>());
        Model other = current.as(cloneAs(OTHER, null));
        Deque<Model> dropped = new ArrayDeque<>();
        Map<Long, Map<Long, Model>> pastById = new HashMap<>();
        for (int step = 0; step < 80; step++) {
            Map<Long, Model> past = pastById.computeIfAbsent(table.id(), id -> new TreeMap<>());
            past.put(store.versions().current(table).current(), current.as(table));
            Model first = current;
            Model second = other;
            switch (random.nextInt(12)) {
                case 0, 1 -> {
                    current = second.as(second.table().withName(TABLE));
                    other = first.as(first.table().withName(OTHER));
                    edit(draft -> List.of(
                                    second.table().withName(TABLE),
                                    first.table().withName(OTHER))
                            .forEach(draft::put));
                }
                case 2 -> {
                    long version = List.copyOf(past.keySet()).get(random.nextInt(past.size()));
                    other = past.get(version).as(cloneAs(OTHER, version));
                }
                case 3 -> {
                    dropped.push(current);
                    table = replaceTable();
                    keepPast();
                    current = new Model(table, new HashMap<>());
                }
                case 4 -> {
                    if (!dropped.isEmpty()) {
                        edit(draft -> draft.put(table.withRetentionDays(0)));
                        edit(draft -> draft.remove(table));
                        undrop();
                        current = dropped.pop();
                    }
                }
                case 5 -> {
                    edit(draft -> draft.put(table.withGeneration(draft.newId())));
                    current = new Model(
                            store.definitions()
                                    .current()
                                    .find(Table.class, TABLE)
                                    .orElseThrow(),
                            new HashMap<>());
                }
                case 6 -> {
                    if (!segments().isEmpty()) {
                        Object row = rows().get(0);
                        delete(segments().get(0), segments().get(0).visible().first());
                        current.files()
                                .replaceAll((name, rows) -> rows.stream()
                                        .filter(kept -> !kept.equals(row))
                                        .toList());
                    }
                }
                default -> {
                    File file = file("f" + random.nextInt(4), step + "a", step + "b");
                    load(file);
                    current.files().put(file.location(), file.rows());
                }
            }
            for (Model model : List.of(other, current)) {
                table = model.table();
                assertThat(rows())
                        .as("seed %d, step %d", seed, step)
                        .containsExactlyInAnyOrderElementsOf(model.files().values().stream()
                                .flatMap(List::stream)
                                .toList());
                if (!rows().isEmpty()) {
                    assertThat(heldFiles())
                            .as("seed %d, step %d", seed, step)
                            .isEqualTo(model.files().keySet());
                }
            }
        }
        List<String> faults = new ArrayList<>();
        Verifier.verify(new ReadOnlyStore(catalog, WarehouseRoot.in(noSegments)), faults::add);
        assertThat(faults).allMatch(fault -> fault.contains("is missing"));
    }

    /** The files that a COPY would skip. */
    private Set<String> heldFiles() {
        List<String> all = List.of("f0", "f1", "f2", "f3");
        FileRecords records = store.recordsOf(table, null, backend.objects(), all);
        return all.stream().filter(name -> records.earlierLoad(name) != null).collect(Collectors.toSet());
    }

    private Table cloneAs(QualifiedName name, Long version) {
        LongSupplier ids = store.definitions().reserveIds(2);
        Table clone = table.withName(name).withId(ids.getAsLong(), ids.getAsLong());
        TableVersion replaced = store.definitions()
                .current()
                .find(Table.class, name)
                .map(store.versions()::current)
                .orElse(null);
        return store.cloner()
                .create(new TableCloner.Request(table, version, clone, replaced, "clone " + clone.id()), draft -> {
                    draft.put(clone);
                    return clone;
                });
    }

    private void keepPast() {
        table = table.withRetentionDays(1);
        edit(draft -> draft.put(table));
    }

    private Stream createStream() {
        return store.editor().change(draft -> {
            Stream stream = new Stream(TABLE.parent().child("S"), draft.newId(), table.id(), TABLE, false, false, "");
            draft.put(stream);
            return stream;
        });
    }

    private void undrop() {
        Dropped dropped = store.droppedObjects().latest(Table.class, TABLE).orElseThrow();
        edit(draft -> draft.restore(dropped));
    }

    private void edit(Consumer<Draft> edit) {
        store.editor().change(draft -> {
            edit.accept(draft);
            return draft;
        });
    }

    /** Moves every recorded time back, as if so long had passed. */
    private void pass(Duration time) {
        long millis = time.toMillis();
        catalog.write(handle -> handle.execute("UPDATE table_changes SET committed_at = committed_at - ?", millis)
                + handle.execute("UPDATE table_retention SET kept_since = kept_since - ?", millis)
                + handle.execute(
                        "UPDATE dropped_objects SET dropped_at = dropped_at - ?, expires_at = expires_at - ?",
                        millis,
                        millis));
    }

    private void expire() throws IOException {
        store.pastEraser().expire();
        cleanUp();
        store.cleaner().expire(Duration.ZERO, Duration.ZERO);
    }

    private List<Object> rowsAgo(Duration time) throws IOException {
        try (Snapshot snapshot = store.versions()
                .snapshot(table, store.timeTravel().atTime(table, Instant.now().minus(time), false))) {
            return rows(snapshot.segments(table));
        }
    }
}
