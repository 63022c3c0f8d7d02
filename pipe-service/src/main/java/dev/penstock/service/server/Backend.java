package dev.penstock.service.server;

import dev.penstock.service.secrets.AdminToken;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.transfers.StageFiles;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * What the HTTP endpoints stand on.
 *
 * @param metrics gives the text of a Prometheus scrape
 * @param ready whether statements would be served
 */
public record Backend(
        StatementRunner statements,
        StageFiles files,
        AdminToken token,
        Path scratchFolder,
        Supplier<String> metrics,
        BooleanSupplier ready) {}
