package dev.penstock.store.backup;

import dev.penstock.store.location.DataFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;

/** Copies the files of internal stages, which may come, change and go meanwhile. */
final class StageCopier extends SimpleFileVisitor<Path> {
    private final Path stages;
    private final BackupFolder target;

    StageCopier(Path stages, BackupFolder target) {
        this.stages = stages;
        this.target = target;
    }

    /** Copies each file that is new or has changed since the last call. */
    void catchUp() throws IOException {
        Files.walkFileTree(stages, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, this);
    }

    /** Uploads under way are in a folder that starts with a dot, which no stage's id does. */
    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return stages.relativize(folder).toString().startsWith(".")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        Path copy = DataFolder.stagesFolder(target.path()).resolve(stages.relativize(file));
        if (Files.exists(copy)
                && Files.size(copy) == attributes.size()
                && Files.getLastModifiedTime(copy).equals(attributes.lastModifiedTime())) {
            return FileVisitResult.CONTINUE;
        }
        InputStream content;
        try {
            // An upload takes a file's place by a rename, so one that is open stays whole.
            content = Files.newInputStream(file);
        } catch (IOException e) {
            return visitFileFailed(file, e);
        }
        try (content;
                OutputStream sink = target.write(copy)) {
            content.transferTo(sink);
        }
        Files.setLastModifiedTime(copy, attributes.lastModifiedTime());
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (failure instanceof NoSuchFileException) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }
}
