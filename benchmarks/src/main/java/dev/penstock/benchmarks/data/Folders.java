package dev.penstock.benchmarks.data;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

public final class Folders {
    private Folders() {}

    /** Makes the folder, or empties it. */
    public static Path fresh(Path folder) throws IOException {
        FileUtils.cleanDirectory(Files.createDirectories(folder).toFile());
        return folder;
    }

    public static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    public static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }
}
