package dev.penstock.objectstore.folder;

import dev.penstock.objectstore.access.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the internal stages in one folder, which is this process's alone. A stage exists from its first file on. */
public final class StageFolders {
    private static final Pattern ID = Pattern.compile("[a-z0-9-]+");

    private final Path root;
    private final Path uploads;
    private final Disk disk;
    private final DurableFolders folders;

    public StageFolders(Path root) throws IOException {
        this(root, Disk.REAL);
    }

    /** Discards the uploads that an earlier process left unfinished. */
    public StageFolders(Path root, Disk disk) throws IOException {
        this.disk = disk;
        this.folders = new DurableFolders(disk);
        this.root = root.toAbsolutePath();
        this.uploads = this.root.resolve(".uploads");
        deleteTree(uploads);
    }

    /** An id is made of lower-case letters, digits and hyphens. */
    public ObjectStore open(String id) {
        return new StageFolder(id, folderOf(id), uploads, disk, folders);
    }

    /** The stages that hold files, or once did. */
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

    public void delete(String id) throws IOException {
        deleteTree(folderOf(id));
    }

    private Path folderOf(String id) {
        if (!ID.matcher(id).matches()) {
            throw new IllegalArgumentException("'" + id + "' is not the id of a stage.");
        }
        return root.resolve(id);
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
