package dev.penstock.copy.input;

import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ObjectStoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOSupplier;

/**
 * Wraps a decompressor or decoder, and turns its errors into {@link BadFileException}. The object store's errors pass through.
 */
final class DecodeErrorStream extends InputStream {
    private final InputStream decoder;
    private final UnaryOperator<String> explanation;

    /** The explanation turns the decoder's terse cause into a message for users. */
    DecodeErrorStream(IOSupplier<InputStream> decoder, UnaryOperator<String> explanation) throws IOException {
        this.explanation = explanation;
        this.decoder = translatingErrors(decoder);
    }

    @Override
    public int read() throws IOException {
        return translatingErrors(decoder::read);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return translatingErrors(() -> decoder.read(bytes, offset, length));
    }

    @Override
    public void close() throws IOException {
        decoder.close();
    }

    private <T> T translatingErrors(IOSupplier<T> step) throws IOException {
        try {
            return step.get();
        } catch (ObjectStoreException | BadFileException e) {
            throw e;
        } catch (IOException e) {
            throw new BadFileException(explanation.apply(Objects.toString(e.getMessage(), "it ends too soon")));
        }
    }
}
