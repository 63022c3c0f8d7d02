package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.cli.editing.Keyboard;
import dev.penstock.cli.text.Printable;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * What a command has of its process.
 *
 * @param interactive whether the input is a terminal
 * @param watched whether standard error is one, on which a line can be redrawn
 * @param displayed whether standard output is one
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        boolean interactive,
        boolean watched,
        boolean displayed) {

    public Terminal(
            InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, boolean interactive) {
        this(in, out, err, environment, interactive, interactive, interactive);
    }

    static Terminal ofProcess() {
        return new Terminal(
                System.in,
                // System.out would hide a failed write.
                new PrintWriter(new BufferedWriter(
                        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16)),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                System.getenv(),
                // The launcher can tell a terminal on every Java release.
                Boolean.getBoolean("penstock.interactive"),
                Boolean.getBoolean("penstock.watched"),
                Boolean.getBoolean("penstock.displayed"));
    }

    Path home() {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** Where the user's connections and history are. */
    Path ownFolder() {
        String stated = environment.getOrDefault("PENSTOCK_HOME", "");
        return stated.isEmpty() ? home().resolve(".penstock") : Path.of(stated);
    }

    /** Asks without echo at a terminal, and otherwise takes a line of standard input. */
    String readPassword(String prompt) throws IOException {
        if (interactive) {
            try (Keyboard keyboard = new Keyboard()) {
                return keyboard.readSecret(prompt);
            }
        }
        return Objects.toString(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "");
    }

    /** Writes a line of a result. */
    void print(String line) {
        out.println(Printable.text(line));
    }

    /** Writes a message, which may have several lines, after all that has been printed. */
    void tell(String message) {
        out.flush();
        message.lines().map(Printable::text).forEach(err::println);
    }
}
