package dev.penstock.testservers;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A TCP proxy in front of a loopback server, which fails when told to. A Kafka client uses it only to bootstrap, as
 * the broker then advertises its own port; but see {@link KafkaServer#proxy}.
 */
public final class FaultyProxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FaultyProxy.class);
    private static final int BUFFER_SIZE = 64 * 1024;
    private static final long UNCUT = Long.MAX_VALUE;

    private final int serverPort;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final Queue<Long> cuts = new ConcurrentLinkedQueue<>();
    private volatile boolean refusing;
    private volatile Duration delay = Duration.ZERO;

    private FaultyProxy(int serverPort, ServerSocket listener) {
        this.serverPort = serverPort;
        this.listener = listener;
    }

    /** Starts a proxy for a server on 127.0.0.1, given as {@code http://127.0.0.1:port}. */
    public static FaultyProxy inFrontOf(URI server) {
        if (!Lifecycle.LOOPBACK.equals(server.getHost())) {
            throw new IllegalArgumentException(server + " is not on " + Lifecycle.LOOPBACK + ".");
        }
        try {
            var proxy = new FaultyProxy(server.getPort(), Lifecycle.listenOnFreePort());
            inBackground(proxy::accept, proxy.listener);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a proxy for a server given as {@code 127.0.0.1:port}. */
    public static FaultyProxy inFrontOf(String address) {
        return inFrontOf(URI.create("tcp://" + address));
    }

    public URI endpoint() {
        return Lifecycle.httpEndpoint(listener.getLocalPort());
    }

    /** The proxy's {@code host:port}. */
    public String address() {
        return Lifecycle.address(listener.getLocalPort());
    }

    /** Drops the open connections, and each new one as it comes. The port stays ours meanwhile. */
    public void refuseConnections() {
        refusing = true;
        links.forEach(Link::close);
    }

    public void acceptConnections() {
        refusing = false;
    }

    /** Holds back each piece of a request for this long, as a distant server would seem to. */
    public void delayRequests(Duration delay) {
        this.delay = delay;
    }

    /**
     * Drops the connection once this many bytes of the next response, headers included, have passed. A shorter response
     * leaves the rest of the count to those after it on its connection. Each call cuts one more connection.
     */
    public void cutNextResponseAfter(long bytes) {
        cuts.add(bytes);
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuseConnections();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            var link = new Link(listener.accept());
            links.add(link);
            if (refusing) {
                link.close();
            } else {
                inBackground(link::run, link);
            }
        }
    }

    private final class Link implements Closeable {
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicLong bytesUntilCut = new AtomicLong(UNCUT);

        Link(Socket client) {
            this.client = client;
        }

        void run() throws IOException {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(Lifecycle.socketAddress(serverPort));
            inBackground(this::forwardRequests, this);
            forwardResponses();
        }

        private void forwardRequests() throws IOException {
            InputStream requests = client.getInputStream();
            byte[] buffer = new byte[BUFFER_SIZE];
            for (int count = requests.read(buffer); count >= 0; count = requests.read(buffer)) {
                // A cut is claimed by a request, so that the tail of an earlier response cannot use it up.
                if (bytesUntilCut.get() == UNCUT) {
                    Long cut = cuts.poll();
                    bytesUntilCut.set(cut == null ? UNCUT : cut);
                }
                LockSupport.parkNanos(delay.toNanos());
                server.getOutputStream().write(buffer, 0, count);
            }
        }

        private void forwardResponses() throws IOException {
            InputStream responses = server.getInputStream();
            byte[] buffer = new byte[BUFFER_SIZE];
            for (int count = responses.read(buffer); count >= 0; count = responses.read(buffer)) {
                long allowed = bytesUntilCut.get();
                client.getOutputStream().write(buffer, 0, (int) Math.min(count, allowed));
                if (allowed != UNCUT && bytesUntilCut.addAndGet(-count) <= 0) {
                    return;
                }
            }
        }

        @Override
        public void close() {
            links.remove(this);
            closeQuietly(client);
            closeQuietly(server);
        }
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void inBackground(SocketWork work, Closeable closedAfterwards) {
        var thread = new Thread(
                () -> {
                    try (closedAfterwards) {
                        work.run();
                    } catch (IOException e) {
                        LOG.debug("A socket was closed from another side.", e);
                    }
                },
                "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("A socket did not close cleanly.", e);
        }
    }
}
