package dev.penstock.cli.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads scripts, which must be UTF-8. */
public final class ScriptText {
    private ScriptText() {}

    public static String of(Path file) throws IOException {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new IOException(
                    Files.exists(file) ? file + " cannot be read as a file." : "There is no file " + file + ".");
        }
        try (InputStream content = Files.newInputStream(file)) {
            return of(content);
        }
    }

    public static String of(InputStream content) throws IOException {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(content.readAllBytes()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new IOException("The script is not UTF-8. Save it in that encoding.", e);
        }
    }
}
