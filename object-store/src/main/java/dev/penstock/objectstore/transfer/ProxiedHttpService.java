package dev.penstock.objectstore.transfer;

import org.apache.hc.client5.http.impl.auth.SystemDefaultCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;

/**
 * Makes the AWS SDK's HTTP clients take their proxy from Java's default selector and authenticator. Left to itself, the
 * SDK reads only the settings for plain HTTP, and uses them for HTTPS too.
 */
public final class ProxiedHttpService implements SdkHttpService {
    @Override
    public Apache5HttpClient.Builder createHttpClientBuilder() {
        return Apache5HttpClient.builder()
                .proxyConfiguration(ProxyConfiguration.builder()
                        .useSystemPropertyValues(false)
                        .useEnvironmentVariableValues(false)
                        .build())
                .httpRoutePlanner(new SystemDefaultRoutePlanner(null))
                .credentialsProvider(new SystemDefaultCredentialsProvider());
    }
}
