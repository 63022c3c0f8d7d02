package dev.penstock.store.definitions;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Definitions being edited. They take effect together when saved, or not at all. */
public final class Draft extends Definitions {
    /** One object that the draft adds, alters or removes. */
    public record Change(
            @Nullable Definition before, @Nullable Definition after) {
        public Definition subject() {
            return after != null ? after : requireNonNull(before);
        }
    }

    private final Definitions original;
    private final List<Definition> removedContainers = new ArrayList<>();
    private final List<Dropped> restored = new ArrayList<>();

    Draft(Definitions original) {
        super(original.version(), original.nextId, original.objects.values());
        this.original = original;
    }

    /** An id that no table, generation or column has had. */
    public long newId() {
        return nextId++;
    }

    public void put(Definition definition) {
        objects.put(Key.of(definition), definition);
    }

    /** Removes an object, and for a database or schema, all that it holds. */
    public void remove(Definition definition) {
        objects.remove(Key.of(definition));
        if (definition instanceof Database || definition instanceof Schema) {
            objects.keySet().removeIf(key -> key.name().isInside(definition.name()));
            removedContainers.add(definition);
        }
    }

    /** Brings a dropped object back. The draft cannot be saved if it has been erased by then. */
    public void restore(Dropped dropped) {
        put(dropped.definition());
        restored.add(dropped);
    }

    public List<Dropped> restored() {
        return restored;
    }

    /** The databases and schemas that were dropped or replaced. One that is replaced by its like is no {@link Change}. */
    public List<Definition> removedContainers() {
        return removedContainers;
    }

    /** The definitions from which the draft started. */
    public Definitions original() {
        return original;
    }

    public List<Change> changes() {
        Set<Key> keys = new LinkedHashSet<>(objects.keySet());
        keys.addAll(original.objects.keySet());
        return keys.stream()
                .map(key -> new Change(original.objects.get(key), objects.get(key)))
                .filter(change -> !Objects.equals(change.before(), change.after()))
                .toList();
    }
}
