package dev.penstock.expressions.text;

import dev.penstock.store.history.LoadError;
import java.io.IOException;

/** A fault of a file as a whole, so that none of its rows can load. */
public final class BadFile extends IOException {
    private final transient LoadError error;

    public BadFile(String message) {
        this(LoadError.ofFile(message));
    }

    public BadFile(LoadError error) {
        super(error.message());
        this.error = error;
    }

    public LoadError error() {
        return error;
    }
}
