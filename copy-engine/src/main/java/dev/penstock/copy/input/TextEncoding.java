package dev.penstock.copy.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Transcodes a file to UTF-8: from the charset of its byte order mark if it has one, otherwise from this charset. */
public record TextEncoding(Charset charset, boolean replaceInvalid, boolean skipByteOrderMark) {
    private static final ByteOrderMark[] MARKS = {
        ByteOrderMark.UTF_32LE,
        ByteOrderMark.UTF_32BE,
        ByteOrderMark.UTF_8,
        ByteOrderMark.UTF_16LE,
        ByteOrderMark.UTF_16BE
    };

    /** Finds a charset by Snowflake's name for it, which has no dashes, or by its usual one. */
    public static Charset charsetNamed(String name) {
        String wanted = lettersAndDigits(name);
        if (wanted.equals("UTF8")) {
            return UTF_8;
        }
        return Charset.availableCharsets().values().stream()
                .filter(charset -> Stream.concat(Stream.of(charset.name()), charset.aliases().stream())
                        .anyMatch(alias -> lettersAndDigits(alias).equals(wanted)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + name + "' is no known encoding. Examples are 'UTF8', 'UTF16LE' and 'WINDOWS1252'."));
    }

    /** Transcodes a stream. UTF-8 passes through unchecked, so that a bad byte is later reported with its position. */
    public InputStream toUtf8(InputStream content) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(content)
                .setByteOrderMarks(MARKS)
                .setInclude(!skipByteOrderMark)
                .get();
        Charset actual = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : charset;
        if (actual.equals(UTF_8) && !replaceInvalid) {
            return marked;
        }
        Reader text = replaceInvalid
                ? new InputStreamReader(marked, actual)
                : new InputStreamReader(marked, actual.newDecoder());
        return new DecodeErrorStream(
                () -> ReaderInputStream.builder()
                        .setReader(text)
                        .setCharset(UTF_8)
                        .get(),
                cause -> "The file holds bytes that are not valid " + actual + ". State its true ENCODING.");
    }

    private static String lettersAndDigits(String name) {
        return name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "");
    }
}
