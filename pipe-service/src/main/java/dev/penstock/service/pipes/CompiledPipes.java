package dev.penstock.service.pipes;

import dev.penstock.objectstore.access.Location;
import dev.penstock.store.definitions.QualifiedName;
import java.util.List;
import java.util.Map;

/**
 * Every pipe, compiled against one version of the definitions.
 *
 * @param broken why each of the others does not compile, as when its table has lost a column
 */
public record CompiledPipes(long version, Map<QualifiedName, ReadyPipe> ready, Map<QualifiedName, String> broken) {
    static final CompiledPipes NONE = new CompiledPipes(-1, Map.of(), Map.of());

    public boolean has(QualifiedName pipe) {
        return ready.containsKey(pipe) || broken.containsKey(pipe);
    }

    /** The pipes that an event for this file is owed to. */
    List<ReadyPipe> route(Location file) {
        return ready.values().stream()
                .filter(pipe ->
                        pipe.definition().autoIngest() && pipe.plan().files().covers(file))
                .toList();
    }
}
