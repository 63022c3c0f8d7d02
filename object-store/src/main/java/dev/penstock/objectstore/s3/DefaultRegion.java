package dev.penstock.objectstore.s3;

import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.utils.Lazy;

/**
 * This machine's configured AWS region, looked up on first use. It is the first guess at a bucket's region, and the
 * only way to discover a bucket in GovCloud or China.
 */
final class DefaultRegion {
    private static final String FALLBACK = "us-east-1";

    private final Lazy<String> onAws = new Lazy<>(() -> ask(new DefaultAwsRegionProviderChain()));

    /** For custom endpoints. Skips the EC2 metadata lookup, which is irrelevant there and takes seconds outside AWS. */
    private final Lazy<String> elsewhere = new Lazy<>(
            () -> ask(new AwsRegionProviderChain(new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())));

    String forAccess(S3Access access) {
        return (access.endpoint() == null ? onAws : elsewhere).getValue();
    }

    private static String ask(AwsRegionProvider chain) {
        try {
            String region = chain.getRegion().id();
            return S3Access.isRegion(region) ? region : FALLBACK;
        } catch (SdkClientException none) {
            return FALLBACK;
        }
    }
}
