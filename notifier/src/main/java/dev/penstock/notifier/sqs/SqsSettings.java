package dev.penstock.notifier.sqs;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an SQS listener or sender. Credentials come from the AWS default chain.
 *
 * @param region null to take it from the queue URL, or us-east-1 if that names none
 * @param endpoint null for AWS's own, or for the queue URL's host where that is not AWS's
 * @param decodeEventBridgeKeys whether keys in EventBridge events are form-encoded
 */
public record SqsSettings(
        String queueUrl, @Nullable String region, @Nullable URI endpoint, boolean decodeEventBridgeKeys) {
    private static final String DEFAULT_REGION = "us-east-1";
    private static final Pattern REGION_IN_HOST = Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");
    private static final Pattern PUBLIC_AWS_HOST =
            Pattern.compile("(sqs\\.[\\w-]+|([\\w-]+\\.)?queue)\\.amazonaws\\.com(\\.cn)?");

    public SqsSettings {
        if (!isWebAddress(queueUrl) || URI.create(queueUrl).getPath().length() < 2) {
            throw new IllegalArgumentException("The queue URL must look like"
                    + " https://sqs.eu-west-1.amazonaws.com/111122223333/uploads, not a name or an ARN.");
        }
        if (endpoint != null && !isWebAddress(endpoint.toString())) {
            throw new IllegalArgumentException("The SQS endpoint must look like https://host or http://host:port.");
        }
        if (region != null && region.isBlank()) {
            throw new IllegalArgumentException("The SQS region is blank; leave it out to use the queue URL's.");
        }
    }

    public static URI endpoint(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            // The cause is omitted because it quotes the text, which may contain a password.
            throw new IllegalArgumentException("It must look like https://host or http://host:port.");
        }
    }

    String signingRegion() {
        if (region != null) {
            return region;
        }
        Matcher inHost = REGION_IN_HOST.matcher(URI.create(queueUrl).getHost());
        return inHost.find() ? inHost.group(1) : DEFAULT_REGION;
    }

    Optional<URI> endpointOverride() {
        if (endpoint != null) {
            return Optional.of(endpoint);
        }
        URI queue = URI.create(queueUrl);
        return PUBLIC_AWS_HOST.matcher(queue.getHost()).matches() ? Optional.empty() : Optional.of(queue.resolve("/"));
    }

    private static boolean isWebAddress(String text) {
        try {
            URI uri = new URI(text);
            return ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getUserInfo() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
