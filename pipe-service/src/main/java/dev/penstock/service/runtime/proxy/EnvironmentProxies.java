package dev.penstock.service.runtime.proxy;

import dev.penstock.objectstore.transfer.ProxiedHttpService;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes every HTTP client in the process honour {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. */
public final class EnvironmentProxies extends ProxySelector {
    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;

    private final Map<String, String> environment;
    private final NoProxy exemptions;
    private final ProxySelector fallback = ProxySelector.getDefault();

    EnvironmentProxies(Map<String, String> environment) {
        this.environment = environment;
        this.exemptions = NoProxy.parse(variable("no_proxy").orElse(""));
    }

    /** Call it before any client is made. */
    public static void install(Map<String, String> environment) {
        EnvironmentProxies proxies = new EnvironmentProxies(environment);
        List<String> stated = Stream.of("https_proxy", "http_proxy")
                .flatMap(name -> proxies.variable(name).stream())
                .toList();
        if (stated.isEmpty()) {
            return;
        }
        ProxySelector.setDefault(proxies);
        // This covers the HTTP clients that the AWS SDK creates by itself, as for single sign-on or a profile's role.
        System.setProperty("software.amazon.awssdk.http.service.impl", ProxiedHttpService.class.getName());
        if (stated.stream().anyMatch(url -> url.contains("@"))) {
            // Java would otherwise send no password to a proxy for HTTPS.
            System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
            Authenticator.setDefault(new ProxyAuthenticator(
                    stated.stream().flatMap(url -> parse(url).stream()).toList()));
        }
    }

    /** A malformed variable fails only the requests that would use it. */
    @Override
    public List<Proxy> select(URI target) {
        String scheme = String.valueOf(target.getScheme()).toLowerCase(Locale.ROOT);
        Optional<String> stated = scheme.matches("https?") ? variable(scheme + "_proxy") : Optional.empty();
        if (stated.isEmpty() || target.getHost() == null) {
            return fallback.select(target);
        }
        if (exemptions.exempts(target.getHost(), portOf(target))) {
            return List.of(Proxy.NO_PROXY);
        }
        URI proxy = parse(stated.get())
                .orElseThrow(() -> new IllegalArgumentException(scheme.toUpperCase(Locale.ROOT)
                        + "_PROXY must look like http://host:port or http://user:password@host:port."));
        return List.of(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), portOf(proxy))));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {}

    /** Reads a variable. The lower-case name wins, as in curl. */
    private Optional<String> variable(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .map(candidate -> environment.getOrDefault(candidate, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static Optional<URI> parse(String url) {
        try {
            return Optional.of(new URI(url.contains("://") ? url : "http://" + url))
                    .filter(proxy -> "http".equalsIgnoreCase(proxy.getScheme()) && proxy.getHost() != null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static int portOf(URI url) {
        if (url.getPort() >= 0) {
            return url.getPort();
        }
        return "https".equalsIgnoreCase(url.getScheme()) ? HTTPS_PORT : HTTP_PORT;
    }

    /** Gives a proxy's password to that proxy alone. */
    private static final class ProxyAuthenticator extends Authenticator {
        private final List<URI> proxies;

        ProxyAuthenticator(List<URI> proxies) {
            this.proxies = proxies;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return proxies.stream()
                    .filter(proxy -> getRequestorType() == RequestorType.PROXY
                            && proxy.getUserInfo() != null
                            && proxy.getHost().equalsIgnoreCase(getRequestingHost())
                            && portOf(proxy) == getRequestingPort())
                    .map(proxy -> proxy.getUserInfo().split(":", 2))
                    .map(login ->
                            new PasswordAuthentication(login[0], (login.length > 1 ? login[1] : "").toCharArray()))
                    .findFirst()
                    .orElse(null);
        }
    }
}
