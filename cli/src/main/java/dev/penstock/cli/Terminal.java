package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.cli.editing.JLineTerminal;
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
 * A command's standard streams and environment, which tests can replace.
 *
 * @param interactive whether the input is a terminal
 * @param stderrIsTty whether standard error is a terminal, on which a line can be redrawn
 * @param stdoutIsTty whether standard output is a terminal
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        boolean interactive,
        boolean stderrIsTty,
        boolean stdoutIsTty) {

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
                // Set by the launcher script, because Java has no reliable test for a terminal on every release.
                Boolean.getBoolean("penstock.interactive"),
                Boolean.getBoolean("penstock.watched"),
                Boolean.getBoolean("penstock.displayed"));
    }

    Path home() {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** The folder with the user's named connections and shell history. */
    Path userConfigFolder() {
        String stated = environment.getOrDefault("PENSTOCK_HOME", "");
        return stated.isEmpty() ? home().resolve(".penstock") : Path.of(stated);
    }

    /** Asks without echo at a terminal, and otherwise takes a line of standard input. */
    String readPassword(String prompt) throws IOException {
        if (interactive) {
            try (JLineTerminal jline = new JLineTerminal()) {
                return jline.readSecret(prompt);
            }
        }
        return Objects.toString(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "");
    }

    /** Writes a line to standard output. */
    void print(String line) {
        out.println(Printable.text(line));
    }

    /** Writes a message, which may have several lines, to standard error, after flushing standard output. */
    void printMessage(String message) {
        out.flush();
        message.lines().map(Printable::text).forEach(err::println);
    }
}
