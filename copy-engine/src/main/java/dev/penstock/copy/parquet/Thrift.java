package dev.penstock.copy.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Deserializes Parquet's Thrift structures with size limits. The library's helpers allocate whatever a corrupt length
 * asks for.
 */
final class Thrift {
    private Thrift() {}

    /** Reads a structure of at most {@code maxBytes}. {@code what} names it in the error. */
    static <T extends TBase<?, ?>> T read(T structure, InputStream source, long maxBytes, String what) {
        try {
            structure.read(new TCompactProtocol(new TIOStreamTransport(source), maxBytes, maxBytes));
            return structure;
        } catch (TException | RuntimeException | StackOverflowError e) {
            if (e.getCause() instanceof IOException ofStore) {
                throw new UncheckedIOException(ofStore);
            }
            throw ParquetReadException.corrupt(what + " cannot be read");
        }
    }
}
