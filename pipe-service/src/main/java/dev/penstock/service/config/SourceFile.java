package dev.penstock.service.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The config file, or one of its setup files, as it was at one moment.
 *
 * @param problem why it could not be read, in which case the text is empty
 */
public record SourceFile(Path path, String text, @Nullable String problem) {
    /** A line with more than blanks or a comment, in YAML or SQL. */
    private static final Pattern STATED = Pattern.compile("(?m)^[\\h\\uFEFF]*+(?!#|--)\\S");

    static SourceFile read(Path path) {
        try {
            return new SourceFile(path, Files.readString(path), null);
        } catch (NoSuchFileException e) {
            return new SourceFile(path, "", "There is no such file.");
        } catch (CharacterCodingException e) {
            return new SourceFile(path, "", "The file is not UTF-8. Save it in that encoding.");
        } catch (IOException e) {
            return new SourceFile(path, "", "The file cannot be read: " + e);
        }
    }

    /** Follows the path afresh, through whatever links it has now. */
    public SourceFile readAgain() {
        return read(path);
    }

    /** A mistake if this can only be what a failed save left of the earlier version. */
    public Optional<Mistake> asRemnantOf(SourceFile earlier) {
        if (problem != null) {
            return Optional.empty();
        }
        if (!STATED.matcher(text).find() && STATED.matcher(earlier.text).find()) {
            return Optional.of(new Mistake(
                    path, 0, "The file has become empty, as if its saving had failed. If that is meant, restart."));
        }
        if (isStartOf(earlier) && !text.endsWith("\n") && "\r\n".indexOf(earlier.text.charAt(text.length())) < 0) {
            return Optional.of(
                    new Mistake(
                            path,
                            (int) text.lines().count(),
                            "The file breaks off in this line, as if its saving had failed. If that is meant, end it with a line break."));
        }
        return Optional.empty();
    }

    /** Whether whoever writes this version may only have paused. */
    public boolean mayBeUnfinished(SourceFile earlier) {
        return isStartOf(earlier) || (earlier.text.endsWith("\n") && !text.endsWith("\n"));
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return path.toString();
    }

    private boolean isStartOf(SourceFile other) {
        return text.length() < other.text.length() && other.text.startsWith(text);
    }
}
