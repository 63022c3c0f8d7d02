package dev.penstock.copy.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.binding.Options;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** How the stored bytes of a JSON or XML file become UTF-8. */
public record TextInput(FileCompression compression, TextEncoding encoding) {
    public static TextInput read(Options options) {
        Optional<Boolean> replace = options.flag("REPLACE_INVALID_CHARACTERS");
        Optional<Boolean> ignore = options.flag("IGNORE_UTF8_ERRORS");
        if (replace.isPresent() && ignore.isPresent() && !replace.equals(ignore)) {
            throw options.invalid(
                    "IGNORE_UTF8_ERRORS",
                    "IGNORE_UTF8_ERRORS is another name for REPLACE_INVALID_CHARACTERS. State only one of them.");
        }
        return new TextInput(
                options.choice("COMPRESSION", FileCompression.class).orElse(FileCompression.AUTO),
                new TextEncoding(
                        options.parsed("ENCODING", TextEncoding::charsetNamed).orElse(UTF_8),
                        replace.or(() -> ignore).orElse(false),
                        options.flag("SKIP_BYTE_ORDER_MARK").orElse(true)));
    }

    public InputStream open(InputStream stored) throws IOException {
        InputStream content = compression.decompress(stored);
        try {
            return encoding.toUtf8(content);
        } catch (IOException e) {
            // A decoder may hold native memory.
            content.close();
            throw e;
        }
    }
}
