package dev.penstock.service.api.server;

import dev.penstock.copy.workers.ReadRate;
import dev.penstock.copy.workers.Workers;
import dev.penstock.service.api.wire.RequestBodies;
import dev.penstock.store.cancellation.Cancellation;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.ServerHttpRequest;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/**
 * Receives request bodies so that a stalled client holds almost no memory, and is timed out. A large body is spooled to
 * disk until it is complete, and only a few are parsed at once.
 */
@Singleton
final class BodyReceiver implements AutoCloseable {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(15);

    /** Longer for uploads, which may be piped from a program that pauses. */
    private static final Duration UPLOAD_IDLE_TIMEOUT = Duration.ofMinutes(10);

    private static final int MAX_BYTES_IN_MEMORY = 64 << 10;
    private static final int MAX_LARGE_BODIES = 128;
    private static final int MAX_PARSED_AT_ONCE = 2;

    private final Path scratch;
    private final Semaphore largeBodies = new Semaphore(MAX_LARGE_BODIES);
    private final Semaphore parsing = new Semaphore(MAX_PARSED_AT_ONCE, true);
    private final Set<IdleTimeoutStream> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("request-watchdog"));

    BodyReceiver(ApiServices services) {
        this.scratch = services.scratchFolder();
        var unused = watchdog.scheduleWithFixedDelay(
                () -> open.forEach(IdleTimeoutStream::cancelIfIdle), 1, 1, TimeUnit.SECONDS);
    }

    /** Streams the body of a file upload, which may have any size. */
    InputStream upload(HttpRequest<?> http) {
        return new IdleTimeoutStream(http, UPLOAD_IDLE_TIMEOUT);
    }

    /** Streams a body. The caller must limit how much of it is read. */
    InputStream stream(HttpRequest<?> http) {
        return new IdleTimeoutStream(http, IDLE_TIMEOUT);
    }

    /**
     * Receives the whole body and parses it.
     *
     * @throws Refusal if the body is too large or too slow, or too many large ones are being received
     */
    <T> T parse(HttpRequest<?> http, Function<byte[], T> parser) {
        if (http.getContentLength() > RequestBodies.MAX_BYTES) {
            throw tooLarge();
        }
        try (InputStream body = stream(http)) {
            byte[] start = body.readNBytes(MAX_BYTES_IN_MEMORY);
            return start.length < MAX_BYTES_IN_MEMORY ? parser.apply(start) : parseLarge(start, body, parser);
        } catch (SocketTimeoutException e) {
            throw new BodyRefusedException(HttpStatus.REQUEST_TIMEOUT, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new BodyRefusedException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The body could not be received: " + e.getMessage());
        }
    }

    @PreDestroy
    @Override
    public void close() {
        watchdog.shutdownNow();
    }

    private <T> T parseLarge(byte[] start, InputStream rest, Function<byte[], T> parser) throws IOException {
        if (!largeBodies.tryAcquire()) {
            throw new BodyRefusedException(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    MAX_LARGE_BODIES + " large requests are being received, which is the limit. Try again.");
        }
        Path spool = scratch.resolve("body-" + UUID.randomUUID());
        try {
            try (OutputStream out = Files.newOutputStream(spool)) {
                out.write(start);
                IOUtils.copyLarge(rest, out, 0, RequestBodies.MAX_BYTES + 1L - start.length);
            }
            if (Files.size(spool) > RequestBodies.MAX_BYTES) {
                throw tooLarge();
            }
            parsing.acquire();
            try {
                return parser.apply(Files.readAllBytes(spool));
            } finally {
                parsing.release();
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        } finally {
            largeBodies.release();
            Files.deleteIfExists(spool);
        }
    }

    private static BodyRefusedException tooLarge() {
        return new BodyRefusedException(HttpStatus.REQUEST_ENTITY_TOO_LARGE, RequestBodies.TOO_LARGE);
    }

    /** Thrown when a body cannot be received. It carries the HTTP status to answer with. */
    static final class BodyRefusedException extends RuntimeException {
        private final HttpStatus status;

        BodyRefusedException(HttpStatus status, String message) {
            super(message);
            this.status = status;
        }

        HttpResponse<?> reply() {
            return Replies.failure(status, HttpErrors.badRequest(String.valueOf(getMessage())));
        }
    }

    private final class IdleTimeoutStream extends FilterInputStream {
        private final Duration idleTimeout;
        private final ReadRate rate = new ReadRate();
        private final Cancellation timeout = new Cancellation();

        IdleTimeoutStream(HttpRequest<?> http, Duration idleTimeout) {
            super(((ServerHttpRequest<?>) http).byteBody().toInputStream());
            this.idleTimeout = idleTimeout;
            open.add(this);
        }

        void cancelIfIdle() {
            if (rate.silence().compareTo(idleTimeout) > 0) {
                timeout.cancel();
            }
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = 0;
            rate.beginWait();
            try (Cancellation.Scope bound = timeout.bind()) {
                count = in.read(target, offset, length);
                return count;
            } catch (IOException e) {
                if (timeout.isCancelled()) {
                    throw new SocketTimeoutException(
                            "Next to nothing of the body came for " + idleTimeout.toSeconds() + " s. Send it again.");
                }
                throw e;
            } finally {
                rate.endWait(Math.max(count, 0));
            }
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public void close() throws IOException {
            open.remove(this);
            in.close();
        }
    }
}
