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
 * Receives request bodies so that a client which goes quiet holds next to no memory, and not for long. A large body
 * waits on disk until it is whole, and only a few are parsed at once.
 */
@Singleton
final class IncomingBodies implements AutoCloseable {
    private static final Duration MAX_SILENCE = Duration.ofSeconds(15);

    /** An upload may be the output of a program that pauses. */
    private static final Duration MAX_UPLOAD_SILENCE = Duration.ofMinutes(10);

    private static final int MAX_BYTES_IN_MEMORY = 64 << 10;
    private static final int MAX_LARGE_BODIES = 128;
    private static final int MAX_PARSED_AT_ONCE = 2;

    private final Path scratch;
    private final Semaphore largeBodies = new Semaphore(MAX_LARGE_BODIES);
    private final Semaphore parsing = new Semaphore(MAX_PARSED_AT_ONCE, true);
    private final Set<Watched> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("request-watchdog"));

    IncomingBodies(Backend backend) {
        this.scratch = backend.scratchFolder();
        var unused = watchdog.scheduleWithFixedDelay(() -> open.forEach(Watched::stopIfSilent), 1, 1, TimeUnit.SECONDS);
    }

    /** The body of an upload, of any size. */
    InputStream upload(HttpRequest<?> http) {
        return new Watched(http, MAX_UPLOAD_SILENCE);
    }

    /** The body of a request whose reader sets a small limit of its own. */
    InputStream stream(HttpRequest<?> http) {
        return new Watched(http, MAX_SILENCE);
    }

    /**
     * Receives the whole body, and gives what the parser makes of it.
     *
     * @throws Refusal if the body is too large, comes too slowly, or finds too many others under way
     */
    <T> T parse(HttpRequest<?> http, Function<byte[], T> parser) {
        if (http.getContentLength() > RequestBodies.MAX_BYTES) {
            throw tooLarge();
        }
        try (InputStream body = stream(http)) {
            byte[] start = body.readNBytes(MAX_BYTES_IN_MEMORY);
            return start.length < MAX_BYTES_IN_MEMORY ? parser.apply(start) : parseLarge(start, body, parser);
        } catch (SocketTimeoutException e) {
            throw new Refusal(HttpStatus.REQUEST_TIMEOUT, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "The body could not be received: " + e.getMessage());
        }
    }

    @PreDestroy
    @Override
    public void close() {
        watchdog.shutdownNow();
    }

    private <T> T parseLarge(byte[] start, InputStream rest, Function<byte[], T> parser) throws IOException {
        if (!largeBodies.tryAcquire()) {
            throw new Refusal(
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

    private static Refusal tooLarge() {
        return new Refusal(HttpStatus.REQUEST_ENTITY_TOO_LARGE, RequestBodies.TOO_LARGE);
    }

    /** A body that was not received, with the status that says why. */
    static final class Refusal extends RuntimeException {
        private final HttpStatus status;

        Refusal(HttpStatus status, String message) {
            super(message);
            this.status = status;
        }

        HttpResponse<?> reply() {
            return Replies.failure(status, HttpErrors.badRequest(String.valueOf(getMessage())));
        }
    }

    private final class Watched extends FilterInputStream {
        private final Duration maxSilence;
        private final ReadRate rate = new ReadRate();
        private final Cancellation timeout = new Cancellation();

        Watched(HttpRequest<?> http, Duration maxSilence) {
            super(((ServerHttpRequest<?>) http).byteBody().toInputStream());
            this.maxSilence = maxSilence;
            open.add(this);
        }

        void stopIfSilent() {
            if (rate.silence().compareTo(maxSilence) > 0) {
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
                            "Next to nothing of the body came for " + maxSilence.toSeconds() + " s. Send it again.");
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
