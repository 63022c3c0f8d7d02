package dev.penstock.service.config;

import dev.penstock.service.engine.EngineSettings;
import java.util.List;

/** A config file, checked as far as it can be without the catalog. */
public record Config(
        ServerAddress server,
        EngineSettings engine,
        List<ListenerConfig> listeners,
        List<SourceText> setup,
        List<PipeConfig> pipes) {}
