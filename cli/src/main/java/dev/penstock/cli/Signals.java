package dev.penstock.cli;

import java.lang.reflect.Proxy;

/**
 * Installs signal handlers through {@code sun.misc.Signal}. It uses reflection, because a direct reference gives a
 * compiler warning that cannot be suppressed.
 */
final class Signals {
    /** An installed handler. Closing it restores the previous one. */
    interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private Signals() {}

    static Registration handle(String name, Runnable action) {
        try {
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object earlier = install(
                    name,
                    Proxy.newProxyInstance(
                            Signals.class.getClassLoader(), new Class<?>[] {handler}, (proxy, method, arguments) -> {
                                action.run();
                                return null;
                            }));
            return () -> install(name, earlier);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("This Java runtime lacks the module jdk.unsupported.", e);
        }
    }

    private static Object install(String name, Object handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            return signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("SIG" + name + " cannot be handled.", e);
        }
    }
}
