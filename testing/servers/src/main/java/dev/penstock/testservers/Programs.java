package dev.penstock.testservers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that some tests need and Maven cannot bring. */
public final class Programs {
    private Programs() {}

    /** Looks on the PATH. If it is not there the test is skipped, or fails under {@code -Dtest.programs=required}. */
    public static Path find(String name, String howToInstall) {
        String missing = name + " is not on the PATH. " + howToInstall;
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> "required".equals(System.getProperty("test.programs"))
                        ? new IllegalStateException(missing)
                        : new TestAbortedException(missing));
    }
}
