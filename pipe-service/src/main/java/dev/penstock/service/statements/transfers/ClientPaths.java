package dev.penstock.service.statements.transfers;

import dev.penstock.sql.tree.SqlException;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves the {@code file://} paths of PUT and GET on the client's machine. A backslash counts as a slash. */
public record ClientPaths(Path currentFolder, Path home) {
    private static final Pattern DRIVE = Pattern.compile("/?([A-Za-z]:/)");

    /** A path split into its starting folder and the names below that. */
    private record SplitPath(Path start, List<String> names) {}

    Path folder(String written) {
        SplitPath split = split(written);
        Path folder = split.start();
        for (String name : split.names()) {
            folder = child(folder, name);
        }
        return folder;
    }

    /** The matching files, sorted. Throws if there are none. As in a shell, a wildcard skips hidden files. */
    List<Path> files(String written) throws IOException {
        SplitPath split = split(written);
        List<Path> matches = List.of(split.start());
        for (String name : split.names()) {
            List<Path> below = new ArrayList<>();
            for (Path folder : matches) {
                below.addAll(
                        name.contains("*") || name.contains("?") ? expand(folder, name) : List.of(child(folder, name)));
            }
            matches = below;
        }
        List<Path> files =
                matches.stream().filter(Files::isRegularFile).sorted().toList();
        if (files.isEmpty()) {
            String advice = matches.stream().anyMatch(Files::isDirectory)
                    ? " That is a folder: add /* to send its files."
                    : split.start().equals(currentFolder) ? " The current folder is " + currentFolder + "." : "";
            throw new SqlException("253006", "22000", "No file matches " + written + "." + advice, null);
        }
        return files;
    }

    /** Adds the reason to a file system error, whose own message is often just the path. */
    static IOException explain(FileSystemException failure) {
        String reason = failure instanceof AccessDeniedException
                ? "permission is denied"
                : failure.getReason() != null
                        ? failure.getReason()
                        : failure.getClass().getSimpleName();
        return new IOException("Cannot use " + failure.getFile() + ": " + reason + ".", failure);
    }

    private SplitPath split(String written) {
        String path = written.replace('\\', '/');
        Matcher drive = DRIVE.matcher(path);
        Path start = currentFolder;
        if (drive.lookingAt()) {
            if (File.separatorChar == '/') {
                throw SqlException.invalid(written + " is on a Windows drive, and this machine has none. Give a path"
                        + " such as file:///tmp/data.csv.");
            }
            start = Path.of(drive.group(1));
            path = path.substring(drive.end());
        } else if (path.equals("~") || path.startsWith("~/")) {
            start = home;
            path = path.substring(1);
        } else if (path.startsWith("/")) {
            start = currentFolder.resolve("/");
        }
        return new SplitPath(
                start,
                Pattern.compile("/")
                        .splitAsStream(path)
                        .filter(name -> !name.isEmpty())
                        .toList());
    }

    private static List<Path> expand(Path folder, String wildcards) throws IOException {
        List<Path> matches = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            String glob = wildcards.replaceAll("[\\[\\]{}]", "\\\\$0");
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
                entries.forEach(matches::add);
            } catch (FileSystemException e) {
                throw explain(e);
            }
        }
        matches.removeIf(path ->
                !wildcards.startsWith(".") && path.getFileName().toString().startsWith("."));
        return matches;
    }

    static Path child(Path folder, String name) {
        try {
            return folder.resolve(name);
        } catch (InvalidPathException e) {
            throw SqlException.invalid("'" + name + "' is not a valid name on this machine: " + e.getReason() + ".");
        }
    }
}
