package dev.penstock.service.api.server;

import static java.util.Map.entry;

import dev.penstock.service.config.ServerAddress;
import io.micronaut.context.ApplicationContext;
import io.micronaut.http.server.exceptions.ServerStartupException;
import io.micronaut.runtime.server.EmbeddedServer;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Starts and stops the daemon's Micronaut HTTP server. */
public final class HttpServer implements AutoCloseable {
    private final ApplicationContext context;
    private final int port;

    private HttpServer(ApplicationContext context, int port) {
        this.context = context;
        this.port = port;
    }

    public static HttpServer start(ServerAddress address, ApiServices services) throws IOException {
        // Micronaut must take no settings from the environment, and must not probe for a cloud's metadata service.
        ApplicationContext context = ApplicationContext.builder()
                .deduceEnvironment(false)
                .enableDefaultPropertySources(false)
                .bootstrapEnvironment(false)
                .banner(false)
                .singletons(services)
                .properties(TlsSetup.properties(address))
                .properties(Map.ofEntries(
                        entry("micronaut.server.host", address.host()),
                        entry("micronaut.server.port", address.port()),
                        // Every body is streamed, and IncomingBodies sets the limits.
                        entry("micronaut.server.max-request-size", Long.MAX_VALUE),

                        // A connection that waits for a long statement carries no traffic.
                        entry("micronaut.server.idle-timeout", "24h"),
                        entry("micronaut.server.read-idle-timeout", "24h"),
                        entry("micronaut.server.write-idle-timeout", "24h"),
                        entry("micronaut.server.netty.compression-threshold", -1),
                        // A driver labels an uploaded .gz file with Content-Encoding, and it must be stored as sent.
                        entry("micronaut.server.netty.request-decompression-enabled", false),
                        entry("micronaut.netty.event-loops.default.num-threads", 2),
                        entry("micronaut.netty.event-loops.default.shutdown-quiet-period", "0s"),
                        entry("micronaut.netty.event-loops.parent.shutdown-quiet-period", "0s")))
                .start();
        try {
            if (address.tls() != null) {
                TlsSetup.check(address.tls(), context);
            }
            return new HttpServer(
                    context, context.getBean(EmbeddedServer.class).start().getPort());
        } catch (IOException e) {
            context.close();
            throw e;
        } catch (ServerStartupException e) {
            context.close();
            String cause = e.getCause() == null
                    ? ""
                    : " (" + Objects.toString(e.getCause().getMessage(), "unknown host") + ")";
            throw new IOException(
                    "Cannot listen on " + address.host() + ":" + address.port() + cause
                            + ". Change server in the config, or stop what is using it.",
                    e);
        }
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        context.close();
    }
}
