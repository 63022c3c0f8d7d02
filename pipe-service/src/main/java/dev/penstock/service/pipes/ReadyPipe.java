package dev.penstock.service.pipes;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;

/** A pipe whose statement compiles, with the store that its files are in. */
public record ReadyPipe(Pipe definition, CopyPlan plan, ObjectStore source) {
    public QualifiedName name() {
        return definition.name();
    }

    public QualifiedName table() {
        return plan.table().name();
    }

    public Location location() {
        return plan.files().location();
    }

    boolean watchesFolder() {
        return definition.autoIngest() && location().scheme() == Location.Scheme.FILE;
    }

    /** Whether the other covers the same files in the same way, so that a listing would find nothing new. */
    boolean isEquivalentTo(ReadyPipe other) {
        return definition.equals(other.definition)
                && plan.stage().equals(other.plan.stage())
                && table().equals(other.table());
    }
}
