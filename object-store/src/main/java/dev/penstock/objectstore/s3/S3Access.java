package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.transfer.Connections;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The region, endpoint and credentials with which to reach a bucket.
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

    public S3Access {
        if (region != null && !isRegion(region)) {
            throw new IllegalArgumentException("'" + region + "' is not the name of a region, such as eu-west-1.");
        }
        Connections.checkEndpoint(endpoint);
    }

    /** The credentials that sign requests. */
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

    /** Validates a region strictly, because it becomes part of a host name. */
    static boolean isRegion(String text) {
        return REGION.matcher(text).matches();
    }
}
