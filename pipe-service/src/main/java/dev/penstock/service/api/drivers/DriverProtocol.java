package dev.penstock.service.api.drivers;

import dev.penstock.service.runtime.users.Accounts;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.executions.Executions;
import dev.penstock.service.statements.executions.Sessions;
import dev.penstock.service.statements.transfers.StageFiles;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.function.Function;

/** The server's side of what Snowflake's drivers speak. */
public record DriverProtocol(Logins logins, Queries queries, Tickets tickets) {
    /** The zone is the daemon's. */
    public static DriverProtocol of(
            Accounts accounts,
            Sessions sessions,
            Executions executions,
            Function<User, StageFiles> files,
            ZoneId zone) {
        Tickets tickets = new Tickets(InstantSource.system());
        return new DriverProtocol(
                new Logins(accounts, sessions, zone),
                new Queries(executions, new FileTransfers(files, tickets), zone),
                tickets);
    }
}
