package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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
    private static final int MAX_REQUEST_LINE_BYTES = 512;
    private static final Pattern PLAIN_REQUEST = Pattern.compile("([A-Z]+) (/[^ ?]*) HTTP/");

    private final int serverPort;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final Queue<Long> cuts = new ConcurrentLinkedQueue<>();
    private final Queue<Stall> stalls = new ConcurrentLinkedQueue<>();
    private volatile BiConsumer<String, String> requestHook = (method, path) -> {};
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

    /** Holds back the body of the next HTTP GET that has no query, wholly or to a byte a second. */
    public Stall stallNextDownload(boolean trickle) {
        Stall stall = new Stall(trickle);
        stalls.add(stall);
        return stall;
    }

    /** Gives the hook the method and path of each HTTP request that has no query, before the server gets it. */
    public void beforeEachRequest(BiConsumer<String, String> hook) {
        requestHook = hook;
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

        private volatile @Nullable Stall stall;

        Link(Socket client) {
            this.client = client;
        }

        void run() throws IOException {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(Lifecycle.socketAddress(serverPort));
            inBackground(
                    () -> {
                        try {
                            forwardRequests();
                        } finally {
                            endStall(true);
                        }
                    },
                    this);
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
                Matcher request = PLAIN_REQUEST.matcher(
                        new String(buffer, 0, Math.min(count, MAX_REQUEST_LINE_BYTES), ISO_8859_1));
                if (request.lookingAt()) {
                    requestHook.accept(request.group(1), request.group(2));
                    if (request.group(1).equals("GET")) {
                        stall = stalls.poll();
                    }
                }
                LockSupport.parkNanos(delay.toNanos());
                server.getOutputStream().write(buffer, 0, count);
            }
        }

        private void endStall(boolean byClient) {
            Stall held = stall;
            if (held != null) {
                held.end(byClient);
            }
        }

        private void forwardResponses() throws IOException {
            InputStream responses = server.getInputStream();
            byte[] buffer = new byte[BUFFER_SIZE];
            for (int count = responses.read(buffer); count >= 0; count = responses.read(buffer)) {
                Stall held = stall;
                if (held != null) {
                    held.holdBack(buffer, count, client.getOutputStream());
                    return;
                }
                long allowed = bytesUntilCut.get();
                client.getOutputStream().write(buffer, 0, (int) Math.min(count, allowed));
                if (allowed != UNCUT && bytesUntilCut.addAndGet(-count) <= 0) {
                    return;
                }
            }
        }

        @Override
        public void close() {
            endStall(false);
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
