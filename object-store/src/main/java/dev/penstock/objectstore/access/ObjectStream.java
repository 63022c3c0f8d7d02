package dev.penstock.objectstore.access;

import java.io.InputStream;

/**
 * A stream of one version of an object. A read fails rather than mix two versions or end early. Closing the stream
 * early does not download the rest.
 */
public abstract class ObjectStream extends InputStream {
    public abstract ObjectInfo version();
}
