package dev.penstock.service.config;

import java.net.URI;

/** Where the daemon listens. Port 0 takes any that is free. */
public record ServerAddress(String host, int port) {
    /** Where a client on the same machine reaches it. */
    public URI url() {
        String reachable = host.equals("0.0.0.0") ? "127.0.0.1" : host.equals("::") ? "::1" : host;
        return URI.create("http://" + (reachable.contains(":") ? "[" + reachable + "]" : reachable) + ":" + port);
    }
}
