package dev.penstock.store.temporary;

import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.nodes.Nodes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives sessions the keys that mark their temporary objects, and drops the objects of ended sessions. Thread-safe. */
public final class TemporaryObjects {
    /** A key starts with this much of its node's random id. Keys appear in messages, so they are kept short. */
    private static final int NODE_CHARACTERS = 8;

    private final DefinitionStore definitions;
    private final DefinitionEditor editor;
    private final Nodes nodes;
    private final Set<String> openKeys = ConcurrentHashMap.newKeySet();
    private final AtomicLong opened = new AtomicLong();

    public TemporaryObjects(DefinitionStore definitions, DefinitionEditor editor, Nodes nodes) {
        this.definitions = definitions;
        this.editor = editor;
        this.nodes = nodes;
    }

    /** A key for a session of this node. Its objects stay until the key is closed, or the node dies. */
    public String open() {
        String key = prefix(nodes.id()) + "-" + opened.incrementAndGet();
        openKeys.add(key);
        return key;
    }

    /** Drops a session's objects. If that fails, a later {@link #dropAbandoned} does it. */
    public void close(String key) {
        openKeys.remove(key);
        drop(Set.of(key));
    }

    /** Drops the objects of this node's ended sessions, and of nodes that are gone. */
    public void dropAbandoned() {
        // The keys are read before the nodes, so that a node which joins in between is not mistaken for a dead one.
        Set<String> keys = definitions.current().all(Definition.class).stream()
                .flatMap(object -> Stream.ofNullable(object.name().session()))
                .collect(Collectors.toCollection(HashSet::new));
        if (keys.isEmpty()) {
            return;
        }
        Set<String> otherNodes =
                nodes.others().stream().map(TemporaryObjects::prefix).collect(Collectors.toSet());
        keys.removeIf(key -> openKeys.contains(key) || otherNodes.contains(prefix(key)));
        drop(keys);
    }

    private void drop(Set<String> keys) {
        var unused = editor.change(draft -> {
            List<Definition> ended = draft.all(Definition.class).stream()
                    .filter(object -> object.name().temporary()
                            && keys.contains(object.name().session()))
                    .toList();
            ended.forEach(draft::remove);
            return ended;
        });
    }

    private static String prefix(String id) {
        return id.substring(0, NODE_CHARACTERS);
    }
}
