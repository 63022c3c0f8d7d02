package dev.penstock.objectstore.access;

import java.io.InputStream;

/**
 * The bytes of one version of an object. It never mixes two versions and never ends early: a read fails instead.
 * Closing it before its end does not fetch the rest.
 */
public abstract class ObjectStream extends InputStream {
    public abstract ObjectInfo version();
}
