package dev.penstock.service.config;

import dev.penstock.service.statements.objects.PipeSettings;

/** One entry of the config's {@code pipes}. */
public record PipeConfig(SourceText name, SourceText copy, PipeSettings settings) {}
