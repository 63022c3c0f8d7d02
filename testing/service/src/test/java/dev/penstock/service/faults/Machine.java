package dev.penstock.service.faults;

import dev.penstock.service.faults.SimulatedDisk.Luck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A disk and a catalog, which outlive the process that runs on them. */
final class Machine implements AutoCloseable {
    private final Path scratch;
    private final Path catalogFile;
    private SimulatedDisk disk;
    private Node node;

    private Machine(Path scratch, Path catalogFile, SimulatedDisk disk) throws IOException {
        this.scratch = scratch;
        this.catalogFile = catalogFile;
        this.disk = disk;
        this.node = anotherNode();
    }

    static Machine empty(Path scratch) throws IOException {
        return new Machine(scratch, newFolder(scratch).resolve("catalog.db"), new SimulatedDisk(newFolder(scratch)));
    }

    /** Starts a new machine from what this one, which must be closed, has synced. */
    Machine copy() throws IOException {
        Path copied = Files.copy(catalogFile, newFolder(scratch).resolve("catalog.db"));
        return new Machine(scratch, copied, disk.afterPowerCut(newFolder(scratch), Luck.none()));
    }

    Node node() {
        return node;
    }

    Node anotherNode() throws IOException {
        return new Node(disk, catalogFile);
    }

    /** What was written and not synced is still there, and still not safe. */
    void restart() throws IOException {
        node.close();
        node = anotherNode();
    }

    void cutPower(Luck luck) throws IOException {
        node.close();
        disk = disk.afterPowerCut(newFolder(scratch), luck);
        node = anotherNode();
    }

    /** Whatever lies among the segments and is not one of the table's. */
    List<Path> strayFiles() throws IOException {
        Path tables = disk.root().resolve("tables");
        List<Path> live = node.segments().stream()
                .map(segment -> tables.resolve(segment.file().key()))
                .toList();
        try (Stream<Path> all = Files.walk(disk.root())) {
            return all.filter(path -> path.startsWith(tables) && Files.isRegularFile(path) && !live.contains(path))
                    .toList();
        }
    }

    @Override
    public void close() {
        node.close();
    }

    private static Path newFolder(Path scratch) throws IOException {
        return Files.createTempDirectory(scratch, "");
    }
}
