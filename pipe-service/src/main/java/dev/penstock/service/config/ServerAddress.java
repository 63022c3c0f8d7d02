package dev.penstock.service.config;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The host, port and TLS files that the daemon listens with. Port 0 picks a free port. */
public record ServerAddress(String host, int port, @Nullable Tls tls) {
    /** The PEM files for TLS. The certificate file holds the whole chain, starting with the server's certificate. */
    public record Tls(Path certificate, Path key) {}

    public ServerAddress onPort(int boundPort) {
        return new ServerAddress(host, boundPort, tls);
    }
    /** The URL at which a client on the same machine reaches the daemon. */
    public URI url() {
        String reachable = host.equals("0.0.0.0") ? "127.0.0.1" : host.equals("::") ? "::1" : host;
        return URI.create((tls == null ? "http://" : "https://")
                + (reachable.contains(":") ? "[" + reachable + "]" : reachable) + ":" + port);
    }
}
