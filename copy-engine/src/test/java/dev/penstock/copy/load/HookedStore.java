package dev.penstock.copy.load;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** Wraps a store so that a test can act before each read of an object's bytes. */
final class HookedStore {
    interface Hook {
        /** The position counts from the start of the stream. */
        void beforeRead(String key, long position) throws IOException;
    }

    private HookedStore() {}

    /** The store, which claims to be remote so that its files are read ahead, and counts the bytes read from it. */
    static ObjectStore remote(ObjectStore store, AtomicLong bytesRead) {
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(),
                new Class<?>[] {ObjectStore.class},
                (proxy, method, arguments) -> method.getName().equals("isRemote")
                        ? true
                        : forward(
                                store,
                                method,
                                arguments,
                                stream -> new Hooked(stream, (key, position) -> {}, bytesRead)));
    }

    static ObjectStore around(ObjectStore store, Hook hook) {
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(),
                new Class<?>[] {ObjectStore.class},
                (proxy, method, arguments) ->
                        forward(store, method, arguments, stream -> new Hooked(stream, hook, new AtomicLong())));
    }

    private static Object forward(
            ObjectStore store, Method method, Object[] arguments, UnaryOperator<ObjectStream> wrap) throws Throwable {
        try {
            Object result = method.invoke(store, arguments);
            return result instanceof ObjectStream stream ? wrap.apply(stream) : result;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static final class Hooked extends ObjectStream {
        private final ObjectStream stream;
        private final Hook hook;
        private final AtomicLong bytesRead;
        private long position;

        Hooked(ObjectStream stream, Hook hook, AtomicLong bytesRead) {
            this.bytesRead = bytesRead;
            this.stream = stream;
            this.hook = hook;
        }

        @Override
        public ObjectInfo version() {
            return stream.version();
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            hook.beforeRead(version().key(), position);
            int count = stream.read(target, offset, length);
            position += Math.max(count, 0);
            bytesRead.addAndGet(Math.max(count, 0));
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
