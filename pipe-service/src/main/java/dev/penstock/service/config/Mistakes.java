package dev.penstock.service.config;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers the mistakes of one reading of the config, so that the first does not hide the others. */
final class Mistakes {
    /** A set, since YAML's aliases may lead to one place many times. */
    private final Set<Mistake> found = new LinkedHashSet<>();

    void add(Path file, int line, String problem) {
        found.add(new Mistake(file, line, problem));
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            List<Path> files = found.stream().map(Mistake::file).distinct().toList();
            throw new ConfigException(found.stream()
                    .sorted(Comparator.comparingInt((Mistake mistake) -> files.indexOf(mistake.file()))
                            .thenComparingInt(Mistake::line))
                    .toList());
        }
    }
}
