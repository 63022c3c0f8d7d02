package dev.penstock.copy.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads footers and page headers. The library's own entry points would allocate whatever a damaged length asks. */
final class Thrift {
    private Thrift() {}

    /** Fills a structure from a stream in which at most so many bytes can belong to it. */
    static <T extends TBase<?, ?>> T read(T structure, InputStream source, long maxBytes, String what) {
        try {
            structure.read(new TCompactProtocol(new TIOStreamTransport(source), maxBytes, maxBytes));
            return structure;
        } catch (TException | RuntimeException | StackOverflowError e) {
            if (e.getCause() instanceof IOException ofStore) {
                throw new UncheckedIOException(ofStore);
            }
            throw Unreadable.damaged(what + " cannot be read");
        }
    }
}
