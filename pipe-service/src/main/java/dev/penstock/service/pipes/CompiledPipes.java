package dev.penstock.service.pipes;

import dev.penstock.objectstore.access.Location;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every pipe, compiled against one version of the definitions. */
public record CompiledPipes(long version, Map<QualifiedName, ReadyPipe> ready, Map<QualifiedName, BrokenPipe> broken) {
    static final CompiledPipes NONE = new CompiledPipes(-1, Map.of(), Map.of());

    /** Empty if there is no such pipe. One that does not compile is refused, with the reason. */
    public Optional<ReadyPipe> find(QualifiedName name) {
        BrokenPipe stopped = broken.get(name);
        if (stopped != null) {
            throw SqlException.invalid(
                    "Pipe " + name + " is stopped until its statement compiles again: " + stopped.reason());
        }
        return Optional.ofNullable(ready.get(name));
    }

    List<Pipe> definitions() {
        return Stream.concat(
                        ready.values().stream().map(ReadyPipe::definition),
                        broken.values().stream().map(BrokenPipe::definition))
                .toList();
    }

    /** The pipes that must queue an event for this file. */
    List<QualifiedName> route(Location file) {
        return Stream.concat(
                        ready.values().stream()
                                .filter(pipe -> pipe.definition().autoIngest()
                                        && pipe.plan().files().covers(file))
                                .map(ReadyPipe::name),
                        broken.values().stream()
                                .filter(pipe -> pipe.covered().stream().anyMatch(files -> files.covers(file)))
                                .map(pipe -> pipe.definition().name()))
                .toList();
    }
}
