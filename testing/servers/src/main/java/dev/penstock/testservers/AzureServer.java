package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Azurite's blob service, with its blobs in memory. It sends no events. A test that asks for it needs the program. */
public final class AzureServer {
    private static final String ACCOUNT = "testaccount";

    /** What the account's host would be in Azure. It is never contacted. */
    public static final String HOST = ACCOUNT + ".blob.core.windows.net";

    private static final byte[] KEY = "test-secret".getBytes(UTF_8);
    private static final String SAS_VERSION = "2020-10-02";
    private static final String EVERY_PERMISSION = "rwdlac";
    private static final Pattern LISTENING = Pattern.compile("listens on (http://\\S+)");

    private static @Nullable AzureServer shared;

    private final URI address;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger containers = new AtomicInteger();

    private AzureServer(URI address) {
        this.address = address;
    }

    public static synchronized AzureServer shared() {
        if (shared == null) {
            Path program = Programs.find("azurite-blob", "Run .ci/install-azurite, and add the folder that it prints.");
            Callable<URI> start = () -> startAzurite(program);
            shared = new AzureServer(Lifecycle.start(start, start));
        }
        return shared;
    }

    private static URI startAzurite(Path program) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        program.toString(),
                        "--blobHost=" + Lifecycle.LOOPBACK,
                        "--blobPort=" + Lifecycle.freePort(),
                        "--inMemoryPersistence",
                        "--disableTelemetry",
                        "--silent")
                .redirectErrorStream(true);
        builder.environment()
                .put("AZURITE_ACCOUNTS", ACCOUNT + ":" + Base64.getEncoder().encodeToString(KEY));
        Process azurite = builder.start();
        Lifecycle.stopAtExit(azurite::destroyForcibly);
        StringBuilder said = new StringBuilder();
        BufferedReader output = azurite.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher listening = LISTENING.matcher(line);
            if (listening.find()) {
                return URI.create(listening.group(1));
            }
            said.append('\n').append(line);
        }
        throw new IOException("Azurite ended before it listened:" + said);
    }

    /** The account's address. */
    public URI endpoint() {
        return address.resolve("/" + ACCOUNT);
    }

    /** The account's address behind a proxy of {@link #endpoint}. */
    public URI endpoint(FaultyProxy proxy) {
        return proxy.endpoint().resolve("/" + ACCOUNT);
    }

    /** A SAS token for the whole account, with permissions such as "rl", that is good for a day. */
    public static String token(String permissions) {
        return token(permissions, Instant.now().plus(Duration.ofDays(1)));
    }

    public static String token(String permissions, Instant expiry) {
        String until = expiry.truncatedTo(ChronoUnit.SECONDS).toString();
        String signed = String.join("\n", ACCOUNT, permissions, "b", "sco", "", until, "", "", SAS_VERSION, "");
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(KEY, mac.getAlgorithm()));
            String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
            return "?sv=%s&ss=b&srt=sco&sp=%s&se=%s&sig=%s"
                    .formatted(SAS_VERSION, permissions, encode(until), encode(signature));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Gives the name of a new, empty container. Headers come as names and values in turn. */
    public String createContainer(String... headers) {
        String name = "container-" + containers.incrementAndGet();
        send(name, "&restype=container", new byte[0], headers);
        return name;
    }

    /** Writes a block blob, and gives its ETag as the header spells it. */
    public String put(String container, String name, byte[] content, String... headers) {
        String[] all = Stream.concat(Stream.of("x-ms-blob-type", "BlockBlob"), Stream.of(headers))
                .toArray(String[]::new);
        return send(container + "/" + encode(name).replace("%2F", "/"), "", content, all)
                .headers()
                .firstValue("ETag")
                .orElseThrow();
    }

    public void createAppendBlob(String container, String name) {
        send(container + "/" + encode(name), "", new byte[0], "x-ms-blob-type", "AppendBlob");
    }

    public void append(String container, String name, String content) {
        send(container + "/" + encode(name), "&comp=appendblock", content.getBytes(UTF_8));
    }

    public void archive(String container, String name) {
        setTier(container, name, "Archive");
    }

    public void setTier(String container, String name, String tier) {
        send(container + "/" + encode(name), "&comp=tier", new byte[0], "x-ms-access-tier", tier);
    }

    private HttpResponse<String> send(String path, String query, byte[] content, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(endpoint() + "/" + path + token(EVERY_PERMISSION) + query))
                .PUT(BodyPublishers.ofByteArray(content));
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response =
                client.sendAsync(request.build(), BodyHandlers.ofString()).join();
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException("Azurite refused " + path + ": " + response.body());
        }
        return response;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
