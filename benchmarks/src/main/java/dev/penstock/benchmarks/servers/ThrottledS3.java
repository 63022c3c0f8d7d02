package dev.penstock.benchmarks.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * Serves a folder as a read-only bucket, at the pace of S3: each response starts 30 ms after its request, and a
 * connection carries 90 MB/s. It checks no signatures and sends files with {@code sendfile}, so that it takes little of
 * the cores that it shares with the loaders.
 */
public final class ThrottledS3 implements AutoCloseable {
    public static final String BUCKET = "landing";

    private static final Duration LATENCY = Duration.ofMillis(30);
    private static final double BYTES_PER_NANOSECOND = 0.09;
    private static final int BURST_BYTES = 512 << 10;
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d+)");
    private static final Pattern PREFIX = Pattern.compile("prefix=([^&]*)");

    private final Path root;
    private final String scheme;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private ThrottledS3(Path root, String scheme, ServerSocket listener) throws IOException {
        this.root = root;
        this.scheme = scheme;
        this.listener = listener;
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        threads.execute(this::acceptAll);
    }

    public static ThrottledS3 plain(Path root) throws IOException {
        return new ThrottledS3(root, "http", ServerSocketChannel.open().socket());
    }

    public static ThrottledS3 withTls(Path root, SSLContext tls) throws IOException {
        return new ThrottledS3(root, "https", tls.getServerSocketFactory().createServerSocket());
    }

    public URI endpoint() {
        return URI.create(scheme + "://127.0.0.1:" + listener.getLocalPort());
    }

    public String keyOf(Path file) {
        return root.relativize(file).toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket connection = listener.accept();
                threads.execute(() -> serve(connection));
            }
        } catch (IOException closed) {
            // The server has been stopped.
        }
    }

    private void serve(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            var requests = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
            byte[] burst = new byte[connection.getChannel() == null ? BURST_BYTES : 0];
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                requests.lines()
                        .takeWhile(header -> !header.isEmpty())
                        .map(header -> header.split(": *", 2))
                        .forEach(header -> headers.put(header[0], header[1]));
                Thread.sleep(LATENCY.toMillis());
                String[] words = line.split(" ", -1);
                answer(connection, words[0].equals("GET"), URI.create(words[1]), headers, burst);
            }
        } catch (IOException | UncheckedIOException | InterruptedException ended) {
            // A client may drop a connection in the middle of a response.
        }
    }

    private void answer(Socket connection, boolean isGet, URI target, Map<String, String> headers, byte[] burst)
            throws IOException, InterruptedException {
        String key = target.getPath().replaceFirst("/" + BUCKET + "/?", "");
        Path file = root.resolve(key).normalize();
        if (key.isEmpty()) {
            String listing = isGet ? listing(target.getRawQuery()) : "";
            send(connection, "200 OK", listing.getBytes(UTF_8).length, "\r\n" + listing);
        } else if (!file.startsWith(root) || !Files.isRegularFile(file)) {
            send(connection, "404 Not Found", 0, "\r\n");
        } else {
            Matcher range = RANGE.matcher(headers.getOrDefault("Range", ""));
            long size = Files.size(file);
            long first = range.matches() ? Long.parseLong(range.group(1)) : 0;
            long end = range.matches() ? Math.min(size, Long.parseLong(range.group(2)) + 1) : size;
            String modified = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                    Files.getLastModifiedTime(file).toInstant().atOffset(ZoneOffset.UTC));
            send(
                    connection,
                    range.matches() ? "206 Partial Content" : "200 OK",
                    end - first,
                    "ETag: " + etagOf(file) + "\r\nLast-Modified: " + modified + "\r\n"
                            + (range.matches()
                                    ? "Content-Range: bytes %d-%d/%d\r\n".formatted(first, end - 1, size)
                                    : "")
                            + "\r\n");
            if (isGet) {
                sendPaced(connection, file, first, end, burst);
            }
        }
    }

    /** Lists the folder that the prefix names, in one page. */
    private String listing(String query) throws IOException {
        Matcher prefix = PREFIX.matcher(query);
        Path folder = root.resolve(prefix.find() ? URLDecoder.decode(prefix.group(1), UTF_8) : "");
        StringBuilder xml = new StringBuilder("<ListBucketResult><IsTruncated>false</IsTruncated>");
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                xml.append(
                        "<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag><LastModified>%s</LastModified></Contents>"
                                .formatted(
                                        keyOf(file), Files.size(file), etagOf(file), Files.getLastModifiedTime(file)));
            }
        }
        return xml.append("</ListBucketResult>").toString();
    }

    private static String etagOf(Path file) throws IOException {
        return "\"%x-%x\""
                .formatted(Files.size(file), Files.getLastModifiedTime(file).toMillis());
    }

    private static void send(Socket connection, String status, long length, String rest) throws IOException {
        connection
                .getOutputStream()
                .write(("HTTP/1.1 " + status + "\r\nContent-Length: " + length + "\r\n" + rest).getBytes(UTF_8));
    }

    /** Each burst leaves when a real connection would have delivered its last byte. Time that a client wastes is lost. */
    private static void sendPaced(Socket connection, Path file, long first, long end, byte[] burst)
            throws IOException, InterruptedException {
        try (FileChannel content = FileChannel.open(file)) {
            long due = System.nanoTime();
            for (long at = first; at < end; ) {
                int length = (int) Math.min(BURST_BYTES, end - at);
                due = Math.max(System.nanoTime(), due + (long) (length / BYTES_PER_NANOSECOND));
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                if (connection.getChannel() != null) {
                    at += content.transferTo(at, length, connection.getChannel());
                } else {
                    int count = content.read(ByteBuffer.wrap(burst, 0, length), at);
                    connection.getOutputStream().write(burst, 0, count);
                    at += count;
                }
            }
        }
    }
}
