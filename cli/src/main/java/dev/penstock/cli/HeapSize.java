package dev.penstock.cli;

import dev.penstock.service.config.ConfigException;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.runtime.EngineSettings;
import java.nio.file.Path;

/** Tells the launcher how large a heap the config's {@code memory} allows, which must be known before Java starts. */
public final class HeapSize {
    private HeapSize() {}

    /** Prints the heap size in MiB for the config whose path is the first argument. */
    public static void main(String[] arguments) {
        long memory;
        try {
            memory = ConfigFile.open(Path.of(arguments[0]), System.getenv()).memoryBytes();
        } catch (ConfigException e) {
            // The real command will hit the same error, and report it.
            memory = EngineSettings.DEFAULT_MEMORY_BYTES;
        }
        System.out.println(EngineSettings.heapBytes(memory) >> 20);
    }
}
