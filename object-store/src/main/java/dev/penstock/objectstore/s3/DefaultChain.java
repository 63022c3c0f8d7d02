package dev.penstock.objectstore.s3;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.utils.IoUtils;
import software.amazon.awssdk.utils.SdkAutoCloseable;
import software.amazon.awssdk.utils.SystemSetting;

/**
 * The AWS default credentials chain, wrapped to tell broken credentials (such as an expired login) from none at all.
 * The SDK reports both in the same way.
 */
final class DefaultChain implements AwsCredentialsProvider, SdkAutoCloseable {
    /** Credentials are configured but cannot be used. */
    static final class Unusable extends RuntimeException {
        Unusable(String source, RuntimeException cause) {
            super("the AWS credentials of " + source + " cannot be used: " + cause.getMessage(), cause);
        }
    }

    private record Source(String name, Supplier<AwsCredentialsProvider> provider) {}

    private static final List<String> LOGIN_PROPERTIES = List.of(
            "aws_access_key_id", "credential_process", "login_session", "role_arn", "sso_account_id", "sso_session");

    private final DefaultCredentialsProvider chain =
            DefaultCredentialsProvider.builder().build();

    @Override
    public AwsCredentials resolveCredentials() {
        try {
            return chain.resolveCredentials();
        } catch (SdkException none) {
            return resolveAlone(configuredSource().orElseThrow(() -> none));
        }
    }

    /** Asks one provider directly for its own error. The chain's error lists every provider and has no cause. */
    private static AwsCredentials resolveAlone(Source source) {
        AwsCredentialsProvider provider = source.provider().get();
        try {
            return provider.resolveCredentials();
        } catch (RuntimeException e) {
            throw new Unusable(source.name(), e);
        } finally {
            IoUtils.closeIfCloseableV2(provider, null);
        }
    }

    /** The first credentials source that is configured, in the chain's order. */
    private static Optional<Source> configuredSource() {
        if (isSet(SdkSystemSetting.AWS_ACCESS_KEY_ID, SdkSystemSetting.AWS_SECRET_ACCESS_KEY)) {
            return Optional.of(new Source("the environment", EnvironmentVariableCredentialsProvider::create));
        }
        if (isSet(SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE)) {
            return Optional.of(new Source("the web identity", WebIdentityTokenFileCredentialsProvider::create));
        }
        String profile = ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow();
        if (expectsCredentials(profile)) {
            return Optional.of(new Source("the profile " + profile, ProfileCredentialsProvider::create));
        }
        if (isSet(
                SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI,
                SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_FULL_URI)) {
            return Optional.of(new Source("the container", ContainerCredentialsProvider::create));
        }
        return Optional.empty();
    }

    /**
     * Whether the profile should supply credentials: it has login settings, or it was chosen by name and is missing.
     */
    private static boolean expectsCredentials(String name) {
        return ProfileFile.defaultProfileFile()
                .profile(name)
                .map(profile -> LOGIN_PROPERTIES.stream().anyMatch(profile.properties()::containsKey))
                .orElse(!name.equals("default"));
    }

    private static boolean isSet(SystemSetting... settings) {
        return Stream.of(settings)
                .anyMatch(setting -> !setting.getStringValue().orElse("").isBlank());
    }

    @Override
    public void close() {
        chain.close();
    }
}
