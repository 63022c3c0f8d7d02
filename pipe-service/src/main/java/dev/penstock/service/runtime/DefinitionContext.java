package dev.penstock.service.runtime;

import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.service.runtime.stages.Stages;

/** All that it takes to define an object. The store is no part of it, so a config can be checked without one. */
public record DefinitionContext(Stages stages, SecretBox secrets, ReadSettings reading) {
    public static DefinitionContext of(Engine engine) {
        return new DefinitionContext(
                engine.stages(), engine.secrets(), engine.settings().reading());
    }
}
