package dev.penstock.service.server;

import dev.penstock.service.drivers.DriverProtocol;
import dev.penstock.service.executions.Executions;
import dev.penstock.service.executions.Sessions;
import dev.penstock.service.ingest.PipeApis;
import dev.penstock.service.transfers.StageFiles;
import dev.penstock.service.users.Accounts;
import dev.penstock.service.users.User;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the HTTP endpoints stand on.
 *
 * @param metrics gives the text of a Prometheus scrape
 * @param ready whether statements would be served
 */
public record Backend(
        Accounts accounts,
        Sessions sessions,
        Executions executions,
        Function<User, StageFiles> files,
        PipeApis pipes,
        DriverProtocol drivers,
        Supplier<String> metrics,
        BooleanSupplier ready,
        Path scratchFolder) {}
