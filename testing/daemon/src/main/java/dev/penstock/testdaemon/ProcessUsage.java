package dev.penstock.testdaemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a process holds and has read, as Linux tells in {@code /proc}. */
public record ProcessUsage(long residentBytes, long peakResidentBytes, long threads, long openFiles, long bytesRead) {
    /** False on other systems. */
    public static boolean isKnown() {
        return Files.exists(Path.of("/proc/self/status"));
    }

    static ProcessUsage of(long pid) throws IOException {
        Path folder = Path.of("/proc", Long.toString(pid));
        String status = Files.readString(folder.resolve("status"));
        try (Stream<Path> descriptors = Files.list(folder.resolve("fd"))) {
            return new ProcessUsage(
                    field(status, "VmRSS") << 10,
                    field(status, "VmHWM") << 10,
                    field(status, "Threads"),
                    descriptors.count(),
                    field(Files.readString(folder.resolve("io")), "rchar"));
        }
    }

    private static long field(String status, String name) throws IOException {
        Matcher field = Pattern.compile(name + ":\\s+(\\d+)").matcher(status);
        if (!field.find()) {
            throw new IOException("The process has ended, or the system does not tell its " + name + ".");
        }
        return Long.parseLong(field.group(1));
    }
}
