package dev.penstock.cli;

import dev.penstock.service.runtime.users.PasswordHash;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The {@code penstock hash-password} command. */
@Command(name = "hash-password", description = "Reads a password, and prints what a user's password-hash takes.")
final class HashPasswordCommand implements Callable<Integer> {
    private final Terminal terminal;

    HashPasswordCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        String password = terminal.readPassword("Password: ");
        if (password.isEmpty()) {
            throw new IOException("The password is empty.");
        }
        terminal.print(PasswordHash.of(password).toString());
        return 0;
    }
}
