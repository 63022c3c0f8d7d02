package dev.penstock.testservers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;

/** Starting on loopback and stopping at exit, which all the servers share. */
final class Lifecycle {
    static final String LOOPBACK = "127.0.0.1";

    private Lifecycle() {}

    /** Starts a server in the way that the system property {@code test.servers} asks for. */
    static <T> T start(Callable<T> inProcess, Callable<T> inContainer) {
        String mode = System.getProperty("test.servers", "in-process");
        Callable<T> starter = switch (mode) {
            case "in-process" -> inProcess;
            case "containers" -> inContainer;
            default ->
                throw new IllegalArgumentException("test.servers is '" + mode + "'; use in-process or containers.");
        };
        try {
            return starter.call();
        } catch (Exception e) {
            throw new IllegalStateException("A test server did not start (test.servers=" + mode + ").", e);
        }
    }

    static void stopAtExit(AutoCloseable server) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Lifecycle.class).warn("A test server did not stop cleanly.", e);
            }
        }));
    }

    static ServerSocket listenOnFreePort() throws IOException {
        var socket = new ServerSocket();
        socket.bind(socketAddress(0));
        return socket;
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = listenOnFreePort()) {
            return socket.getLocalPort();
        }
    }

    static InetSocketAddress socketAddress(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    static String address(int port) {
        return LOOPBACK + ":" + port;
    }

    static URI httpEndpoint(int port) {
        return URI.create("http://" + address(port));
    }
}
