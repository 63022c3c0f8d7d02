package dev.penstock.objectstore.s3;

import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a bucket.
 *
 * @param region null to find the bucket's own
 * @param endpoint a server that is addressed path-style; null for {@code AWS_ENDPOINT_URL_S3}, or else AWS
 * @param identity null for the AWS default chain, and for anonymous reads where that has none or is denied
 */
public record S3Access(
        @Nullable String region,
        @Nullable URI endpoint,
        @Nullable Identity identity) {
    private static final Pattern REGION = Pattern.compile("[\\w-]{1,63}");
    private static final Pattern HTTP = Pattern.compile("https?", Pattern.CASE_INSENSITIVE);

    public S3Access {
        if (region != null && !isRegion(region)) {
            throw new IllegalArgumentException("'" + region + "' is not the name of a region, such as eu-west-1.");
        }
        if (endpoint != null && !isServerAddress(endpoint)) {
            // The value is not shown, as it may hold a password.
            throw new IllegalArgumentException("An S3 endpoint is http:// or https:// and a host, such as"
                    + " http://minio:9000, with no login, no query and no underscore in the host's name.");
        }
    }

    /** Who signs the requests. */
    public sealed interface Identity {}

    /** An IAM role, which the default chain's identity assumes through STS. */
    public record Role(String arn, @Nullable String externalId) implements Identity {
        private static final Pattern ARN = Pattern.compile("arn:[\\w-]+:iam:[\\w-]*:\\w*:role/[!-~]+");

        public Role {
            if (!ARN.matcher(arn).matches()) {
                throw new IllegalArgumentException("A role looks like 'arn:aws:iam::123456789012:role/name'.");
            }
        }
    }

    /** An access key, with a session token if it is temporary. */
    public record Keys(String id, String secret, @Nullable String token) implements Identity {
        public Keys {
            if (id.isBlank() || secret.isBlank()) {
                throw new IllegalArgumentException("S3 credentials need both a key id and a secret key.");
            }
        }

        @Override
        public String toString() {
            return "Keys[hidden]";
        }
    }

    /** A region becomes part of a host name, so it must not hold more than a name. */
    static boolean isRegion(String text) {
        return REGION.matcher(text).matches();
    }

    private static boolean isServerAddress(URI endpoint) {
        return endpoint.getScheme() != null
                && HTTP.matcher(endpoint.getScheme()).matches()
                && endpoint.getHost() != null
                && endpoint.getUserInfo() == null
                && endpoint.getQuery() == null;
    }
}
