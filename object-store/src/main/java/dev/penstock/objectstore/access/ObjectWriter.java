package dev.penstock.objectstore.access;

import java.io.IOException;
import java.io.OutputStream;

/** An object being written. Closing it without {@link #finish} discards it. */
public abstract class ObjectWriter extends OutputStream {
    /** Returns once the object would survive a power cut. */
    public abstract void finish() throws IOException;
}
