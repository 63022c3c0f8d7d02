package dev.penstock.service.runtime.proxy;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts that {@code NO_PROXY} exempts: names with their subdomains, addresses, address ranges, or all. */
record NoProxy(List<String> entries) {
    /** Loopback addresses bypass the proxy unless this entry is listed, as in Chromium. */
    private static final String PROXY_LOOPBACK = "<-loopback>";

    private static final Pattern ADDRESS = Pattern.compile(
            "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*");
    private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");

    static NoProxy parse(String list) {
        return new NoProxy(List.of(list.strip().toLowerCase(Locale.ROOT).split("[,\\s]+", -1)));
    }

    boolean exempts(String writtenHost, int port) {
        String host = withoutBrackets(writtenHost.toLowerCase(Locale.ROOT));
        boolean loopback = host.equals("localhost")
                || address(host)
                        .filter(address -> address.isLoopbackAddress() || address.isAnyLocalAddress())
                        .isPresent();
        return (loopback && !entries.contains(PROXY_LOOPBACK))
                || entries.stream().anyMatch(entry -> matches(entry, host, port));
    }

    private static boolean matches(String entry, String host, int port) {
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            return Integer.parseInt(withPort.group(2)) == port && matches(withPort.group(1), host, port);
        }
        Matcher range = RANGE.matcher(entry);
        if (range.matches()) {
            return isInRange(host, range.group(1), Integer.parseInt(range.group(2)));
        }
        String domain = withoutBrackets(entry).replaceFirst("^\\*?\\.", "");
        return entry.equals("*") || (!domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain)));
    }

    private static boolean isInRange(String host, String network, int prefixBits) {
        byte[] address = address(host).map(InetAddress::getAddress).orElse(new byte[0]);
        byte[] start = address(network).map(InetAddress::getAddress).orElse(new byte[0]);
        return address.length > 0
                && address.length == start.length
                && new BigInteger(1, address).xor(new BigInteger(1, start)).bitLength()
                        <= Byte.SIZE * address.length - prefixBits;
    }

    /** Parses a literal IP address. A host name gives empty, and is never resolved. */
    private static Optional<InetAddress> address(String host) {
        try {
            return ADDRESS.matcher(host).matches() ? Optional.of(InetAddress.getByName(host)) : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    private static String withoutBrackets(String host) {
        return host.replaceAll("[\\[\\]]", "");
    }
}
