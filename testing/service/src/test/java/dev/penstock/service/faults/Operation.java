package dev.penstock.service.faults;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.versions.TableChange.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/**
 * Work that takes a table from one state to another in one commit.
 *
 * @param batches loaded beforehand, each in a commit of its own
 * @param actions each is repeated until it returns, and never after: what was acknowledged is not sent again
 */
record Operation(String name, List<List<SourceFile>> batches, List<IOConsumer<Node>> actions, Contents after) {
    private static final SourceFile SMALL = new SourceFile("small.csv", 1, 3);
    private static final SourceFile NEIGHBOUR = new SourceFile("neighbour.csv", 1, 2);
    /** Its segment is too long for a single write. */
    private static final SourceFile LARGE = new SourceFile("large.csv", 1, 600);

    private static final List<SourceFile> ALL = List.of(SMALL, NEIGHBOUR, LARGE);

    /** From an empty disk: two files that share a segment, and one with its own. */
    static final Operation LOAD = new Operation("load", List.of(), loading(ALL), Contents.afterLoading(ALL));

    /** The shared segment gets a deletion vector, and the large file's is retired whole. */
    static final Operation REPLACE = new Operation(
            "replace",
            List.of(ALL),
            loading(List.of(SMALL.next(), LARGE.next())),
            Contents.afterLoading(List.of(SMALL, NEIGHBOUR, LARGE, SMALL.next(), LARGE.next())));

    private static final List<SourceFile> ENOUGH_TO_MERGE = IntStream.range(0, 10)
            .mapToObj(file -> new SourceFile(file + ".csv", 1, 3))
            .toList();

    static final Operation COMPACTION = new Operation(
            "compaction",
            ENOUGH_TO_MERGE.stream().map(List::of).toList(),
            List.of(Node::compact),
            Contents.afterLoading(ENOUGH_TO_MERGE));

    /** Both segments get a deletion vector and are then rewritten, and the old ones are removed. */
    static final Operation DELETE = onAll(
            "delete, fold and clean-up",
            Contents.afterLoading(ALL).without(Operation::isFirstOfItsFile),
            List.of(
                    node -> node.deleteOrUpdate(Operation::isFirstOfItsFile, Reason.DELETE),
                    Node::fold,
                    Node::cleanUp));

    /** A new reason to change a table does not compile until it has an operation here. */
    static List<Operation> all() {
        return Stream.of(Reason.values()).flatMap(Operation::thatCommit).toList();
    }

    private static Stream<Operation> thatCommit(Reason reason) {
        Contents loaded = Contents.afterLoading(ALL);
        List<String> inserted = new SourceFile("inserted", 1, 2).rows();
        SourceFile grown = new SourceFile(SMALL.name(), SMALL.version(), SMALL.rowCount() + 2);
        return switch (reason) {
            case LOAD ->
                Stream.of(LOAD, REPLACE, onAll("growth", loaded.afterGrowth(grown, 2), loading(List.of(grown))));
            case INSERT ->
                Stream.of(onAll(
                        "insert",
                        loaded.withRows(Stream.concat(loaded.rows().stream(), inserted.stream())),
                        List.of(node -> node.insertUnlessThere(inserted))));
            case DELETE -> Stream.of(DELETE);
            case UPDATE ->
                Stream.of(onAll(
                        "update",
                        loaded.withRows(loaded.rows().stream()
                                .map(row -> isFirstOfItsFile(row) ? row.toUpperCase(Locale.ROOT) : row)),
                        List.of(node -> node.deleteOrUpdate(Operation::isFirstOfItsFile, Reason.UPDATE))));
            case TRUNCATE ->
                Stream.of(
                        onAll("truncate", loaded.withRows(Stream.empty()), List.of(Node::truncate)),
                        onAll(
                                "overwrite",
                                loaded.withRows(inserted.stream()),
                                List.of(node -> node.overwrite(inserted))));
            case COMPACTION -> Stream.of(COMPACTION);
        };
    }

    private static Operation onAll(String name, Contents after, List<IOConsumer<Node>> actions) {
        return new Operation(name, List.of(ALL), actions, after);
    }

    Contents before() {
        return Contents.afterLoading(batches.stream().flatMap(List::stream).toList());
    }

    /** A machine to copy, on which all is ready. */
    Machine prepare(Path scratch) throws IOException {
        try (Machine machine = Machine.empty(scratch)) {
            machine.node().createTable();
            for (List<SourceFile> batch : batches) {
                IOConsumer.forEach(loading(batch), action -> action.accept(machine.node()));
            }
            return machine;
        }
    }

    /** Takes the actions as far as the first that fails, and says how many are done. */
    int attempt(Node node) {
        int done = 0;
        try {
            for (; done < actions.size(); done++) {
                actions.get(done).accept(node);
            }
            return done;
        } catch (IOException | StoreException e) {
            return done;
        }
    }

    void finish(Node node, int done) throws IOException {
        IOConsumer.forEach(actions.subList(done, actions.size()), action -> action.accept(node));
    }

    @Override
    public String toString() {
        return name;
    }

    private static boolean isFirstOfItsFile(String row) {
        return row.contains(".csv,1,0,");
    }

    private static List<IOConsumer<Node>> loading(List<SourceFile> files) {
        List<IOConsumer<Node>> actions = new ArrayList<>();
        files.forEach(file -> actions.add(node -> node.upload(file)));
        actions.add(node -> node.announce(files));
        actions.add(Node::loadBatch);
        return actions;
    }
}
