package dev.penstock.objectstore.folder;

import dev.penstock.objectstore.access.InternalStores;
import dev.penstock.objectstore.access.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Stores internal stages on disk, each in a subfolder named after its id. */
public final class StageFolders implements InternalStores {

    private final Path root;
    private final Path uploads;
    private final Disk disk;
    private final DurableFolders folders;

    public StageFolders(Path root) {
        this(root, Disk.REAL);
    }

    public StageFolders(Path root, Disk disk) {
        this.disk = disk;
        this.folders = new DurableFolders(disk);
        this.root = root.toAbsolutePath();
        this.uploads = this.root.resolve(".uploads");
    }

    @Override
    public ObjectStore open(String id) {
        return new StageFolder(id, folderOf(id), uploads, disk, folders);
    }

    @Override
    public List<String> ids() throws IOException {
        if (!Files.isDirectory(root)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(root)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(ID.asMatchPredicate())
                    .toList();
        }
    }

    @Override
    public void delete(String id) throws IOException {
        deleteTree(folderOf(id));
    }

    @Override
    public void discardUploads(Duration age) throws IOException {
        long begunBy = System.currentTimeMillis() - age.toMillis();
        if (Files.isDirectory(uploads)) {
            try (Stream<Path> files = Files.list(uploads)) {
                for (Path upload : files.filter(
                                file -> age.isZero() || file.toFile().lastModified() < begunBy)
                        .toList()) {
                    disk.delete(upload);
                }
            }
        }
    }

    private Path folderOf(String id) {
        return root.resolve(InternalStores.requireId(id));
    }

    private void deleteTree(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                    disk.delete(entry);
                }
            }
        }
    }
}
