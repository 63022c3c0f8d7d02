package dev.penstock.expressions.text;

import dev.penstock.store.history.LoadError;
import java.io.IOException;

/** An error in a file as a whole, such as a corrupt header, which stops all of its rows from loading. */
public final class BadFileException extends IOException {
    private final transient LoadError error;

    public BadFileException(String message) {
        this(LoadError.ofFile(message));
    }

    public BadFileException(LoadError error) {
        super(error.message());
        this.error = error;
    }

    public LoadError error() {
        return error;
    }
}
