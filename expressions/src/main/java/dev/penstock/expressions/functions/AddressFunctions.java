package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.OBJECT;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.tree.Term;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** PARSE_URL and PARSE_IP, whose objects have Snowflake's keys. */
final class AddressFunctions {
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[A-Za-z][A-Za-z0-9+.-]*+):(?://(?<authority>[^/?#]*+)/?)?(?<path>[^?#]*+)(?:[?](?<query>[^#]*+))?(?:#(?<fragment>.*+))?",
            Pattern.DOTALL);
    private static final Pattern IP = Pattern.compile("(?<host>[\\p{XDigit}:.]{2,45})(?:/(?<prefix>[0-9]{1,3}))?");

    private AddressFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "PARSE_URL",
                1,
                2,
                call -> parsed(call, 1, "is no URL, since it has no scheme such as https:", AddressFunctions::url));
        registry.define("PARSE_IP", 2, 3, call -> {
            String type = call.literalText(1).toLowerCase(Locale.ROOT);
            if (!type.equals("inet") && !type.equals("cidr")) {
                throw call.wrong(1, "'INET' or 'CIDR'");
            }
            return parsed(call, 2, "is no IP address", text -> ip(text, type));
        });
    }

    /** For bad input, a permissive call returns an object with an "error" key, and any other call fails the row. */
    private static Term parsed(
            Arguments call, int permissiveIndex, String problem, Function<String, Optional<JsonObject>> parser) {
        boolean permissive = call.literalNumberOr(permissiveIndex, 0, 1, 0) == 1;
        return Calls.map(OBJECT, List.of(call.text(0)), row -> {
            Optional<JsonObject> object = parser.apply(row.text(0));
            if (object.isEmpty() && !permissive) {
                throw row.refuse(0, problem + ". Correct it, or add 1 as a last argument to let it pass.");
            }
            return object.orElseGet(() -> new JsonObject().putText("error", "The value " + problem))
                    .toString();
        });
    }

    private static Optional<JsonObject> url(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            return Optional.empty();
        }
        String host = url.group("authority");
        String port = null;
        int colon = host == null ? -1 : host.lastIndexOf(':');
        if (host != null && colon >= 0 && host.substring(colon).matches(":[0-9]+")) {
            port = host.substring(colon + 1);
            host = host.substring(0, colon);
        }
        String query = url.group("query");
        return Optional.of(new JsonObject()
                .putText("fragment", url.group("fragment"))
                .putText("host", host)
                .put("parameters", query == null ? null : parameters(query))
                .putText("path", url.group("path"))
                .putText("port", port)
                .putText("query", query)
                .putText("scheme", url.group("scheme")));
    }

    private static JsonObject parameters(String query) {
        JsonObject parameters = new JsonObject();
        for (String parameter : query.split("&", -1)) {
            String[] parts = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                parameters.putText(parts[0], parts.length == 2 ? parts[1] : null);
            }
        }
        return parameters;
    }

    private static Optional<JsonObject> ip(String text, String type) {
        Matcher parts = IP.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String host = parts.group("host");
        int bits = host.contains(":") ? 128 : 32;
        Integer prefix = parts.group("prefix") == null ? null : Integer.valueOf(parts.group("prefix"));
        if (prefix != null && prefix > bits) {
            return Optional.empty();
        }
        return (bits == 32 ? version4(host) : version6(host))
                .map(address -> describe(address, bits, prefix)
                        .putText("host", host)
                        .putText("ip_type", type)
                        .putText("snowflake$type", "ip_address"));
    }

    private static JsonObject describe(BigInteger address, int bits, @Nullable Integer prefix) {
        String key = bits == 32 ? "ipv4" : "hex_ipv6";
        Function<BigInteger, String> json =
                value -> bits == 32 ? value.toString() : JsonBytes.quote(String.format(Locale.ROOT, "%032X", value));
        String fields = IntStream.of(96, 64, 32, 0)
                .mapToObj(shift -> Integer.toUnsignedString(
                        address.shiftLeft(128 - bits).shiftRight(shift).intValue()))
                .collect(Collectors.joining(",", "[", "]"));
        JsonObject object = new JsonObject()
                .put("family", bits == 32 ? 4 : 6)
                .put("ip_fields", fields)
                .put(key, json.apply(address))
                .put("netmask_prefix_length", prefix);
        if (prefix != null) {
            BigInteger hosts = BigInteger.ONE.shiftLeft(bits - prefix).subtract(BigInteger.ONE);
            object.put(key + "_range_start", json.apply(address.andNot(hosts)))
                    .put(key + "_range_end", json.apply(address.or(hosts)));
        }
        return object;
    }

    private static Optional<BigInteger> version4(String host) {
        if (!host.matches("[0-9]{1,3}([.][0-9]{1,3}){3}")) {
            return Optional.empty();
        }
        long address = 0;
        for (String digits : host.split("[.]", -1)) {
            int part = Integer.parseInt(digits);
            if (part > 255) {
                return Optional.empty();
            }
            address = address * 256 + part;
        }
        return Optional.of(BigInteger.valueOf(address));
    }

    private static Optional<BigInteger> version6(String host) {
        try {
            // With brackets, InetAddress parses the text as a literal and never looks it up in DNS.
            byte[] bytes = InetAddress.getAllByName("[" + host + "]")[0].getAddress();
            BigInteger address = new BigInteger(1, bytes);
            // The JDK shortens ::ffff:a.b.c.d to its last four bytes.
            return Optional.of(bytes.length == 4 ? address.or(BigInteger.valueOf(0xFFFF_0000_0000L)) : address);
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }
}
