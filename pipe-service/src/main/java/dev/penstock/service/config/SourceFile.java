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
 * A snapshot of the text of the config file, or of one of its setup files.
 *
 * @param problem why it could not be read, in which case the text is empty
 */
public record SourceFile(Path path, String text, @Nullable String problem) {
    /** Matches a line that is neither blank nor a YAML or SQL comment. */
    private static final Pattern CONTENT_LINE = Pattern.compile("(?m)^[\\h\\uFEFF]*+(?!#|--)\\S");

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

    /** Reads the file again by its path, following any symbolic link that has changed. */
    public SourceFile readAgain() {
        return read(path);
    }

    /** Returns an error if this text looks like a failed save of the earlier one: emptied, or cut off within a line. */
    public Optional<ConfigError> checkNotTruncated(SourceFile earlier) {
        if (problem != null) {
            return Optional.empty();
        }
        if (!CONTENT_LINE.matcher(text).find()
                && CONTENT_LINE.matcher(earlier.text).find()) {
            return Optional.of(new ConfigError(
                    path, 0, "The file has become empty, as if its saving had failed. If that is meant, restart."));
        }
        if (isPrefixOf(earlier) && !text.endsWith("\n") && "\r\n".indexOf(earlier.text.charAt(text.length())) < 0) {
            return Optional.of(
                    new ConfigError(
                            path,
                            (int) text.lines().count(),
                            "The file breaks off in this line, as if its saving had failed. If that is meant, end it with a line break."));
        }
        return Optional.empty();
    }

    /** Whether this text may be a partial write: a prefix of the earlier one, or newly without a final line break. */
    public boolean mayBeUnfinished(SourceFile earlier) {
        return isPrefixOf(earlier) || (earlier.text.endsWith("\n") && !text.endsWith("\n"));
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return path.toString();
    }

    private boolean isPrefixOf(SourceFile other) {
        return text.length() < other.text.length() && other.text.startsWith(text);
    }
}
