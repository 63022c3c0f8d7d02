package dev.penstock.query.driver;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The private members of DuckDB's JDBC driver that Penstock uses, and the one raw read of its memory. The driver's
 * public accessors check types and take a lock for each value, which costs several times as much as a typical query.
 * All members are looked up when this class loads, so a driver upgrade that moves one fails every query test.
 *
 * <p>The buffers point into DuckDB's memory. They are valid only until the callback returns, or the next chunk is
 * fetched.
 */
public final class DriverInternals {

    private static final VarHandle OUTPUT_VALUES;
    private static final VarHandle OUTPUT_VALIDITY;
    private static final VarHandle RESULT_VALUES;
    private static final VarHandle RESULT_VALIDITY;
    private static final VarHandle CONNECTION_LOCK;
    private static final MethodHandle COPY_MEMORY;
    private static final long BYTE_ARRAY_OFFSET;
    private static final MethodHandle CHECK_ERROR;
    private static final MethodHandle INTERRUPT;

    static {
        try {
            MethodHandles.Lookup driver = MethodHandles.privateLookupIn(DuckDBConnection.class, MethodHandles.lookup());
            OUTPUT_VALUES = field(DuckDBWritableVector.class, "data", ByteBuffer.class);
            OUTPUT_VALIDITY = field(DuckDBWritableVector.class, "validity", ByteBuffer.class);
            RESULT_VALUES = field(DuckDBReadableVector.class, "data", ByteBuffer.class);
            RESULT_VALIDITY = field(DuckDBReadableVector.class, "validity", ByteBuffer.class);
            CONNECTION_LOCK = field(DuckDBConnection.class, "connRefLock", ReentrantLock.class);
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Object instance = MethodHandles.privateLookupIn(unsafe, MethodHandles.lookup())
                    .findStaticVarHandle(unsafe, "theUnsafe", unsafe)
                    .get();
            COPY_MEMORY = MethodHandles.lookup()
                    .findVirtual(
                            unsafe,
                            "copyMemory",
                            methodType(void.class, Object.class, long.class, Object.class, long.class, long.class))
                    .bindTo(instance);
            BYTE_ARRAY_OFFSET = unsafe.getField("ARRAY_BYTE_BASE_OFFSET").getInt(null);
            CHECK_ERROR = driver.findVirtual(DuckDBChunkedResult.class, "checkError", methodType(void.class));
            INTERRUPT = driver.findVirtual(DuckDBConnection.class, "interrupt", methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("DuckDB's driver is not the version that Penstock was built for.", e);
        }
    }

    private DriverInternals() {}

    /** The values of a vector that a Java function fills, in native byte order. */
    public static ByteBuffer values(DuckDBWritableVector vector) {
        return (ByteBuffer) OUTPUT_VALUES.get(vector);
    }

    /** A bit for each row, in words of 64, to be set unless the row is NULL. All start clear. */
    public static ByteBuffer validity(DuckDBWritableVector vector) {
        return (ByteBuffer) OUTPUT_VALIDITY.get(vector);
    }

    /**
     * Interrupts whatever the connection runs. The driver's own {@code cancel} does nothing while a result is being
     * fetched.
     */
    public static void interrupt(DuckDBConnection connection) throws SQLException {
        ReentrantLock lock = (ReentrantLock) CONNECTION_LOCK.get(connection);
        lock.lock();
        try {
            INTERRUPT.invokeExact(connection);
        } catch (Throwable e) {
            throw rethrow(e);
        } finally {
            lock.unlock();
        }
    }

    /** The values of a result's vector, in native byte order. Those of NULL rows are undefined. */
    static ByteBuffer values(DuckDBReadableVector vector) {
        return (ByteBuffer) RESULT_VALUES.get(vector);
    }

    /** A bit for each row, set unless the row is NULL. There may be no buffer if no row is NULL. */
    static @Nullable ByteBuffer validity(DuckDBReadableVector vector) {
        return (ByteBuffer) RESULT_VALIDITY.get(vector);
    }

    /**
     * Copies a string out of DuckDB's memory. The driver's own call crosses JNI and allocates an array for each string.
     */
    static void copy(long address, byte[] target, int offset, int length) throws SQLException {
        Objects.checkFromIndexSize(offset, length, target.length);
        try {
            COPY_MEMORY.invokeExact((Object) null, address, (Object) target, BYTE_ARRAY_OFFSET + offset, (long) length);
        } catch (Throwable e) {
            throw rethrow(e);
        }
    }

    /** Throws the error that ended a streamed result, which the driver reports as a normal end. */
    static void checkError(DuckDBChunkedResult result) throws SQLException {
        try {
            CHECK_ERROR.invokeExact(result);
        } catch (Throwable e) {
            throw rethrow(e);
        }
    }

    private static VarHandle field(Class<?> owner, String name, Class<?> type) throws ReflectiveOperationException {
        return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
    }

    private static RuntimeException rethrow(Throwable failure) throws SQLException {
        if (failure instanceof SQLException checked) {
            throw checked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return (RuntimeException) failure;
    }
}
