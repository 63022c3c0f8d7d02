package dev.penstock.notifier.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqsSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "https://sqs.eu-west-1.amazonaws.com/1/q, eu-west-1,",
        "https://sqs.us-gov-west-1.amazonaws.com/1/q, us-gov-west-1,",
        "https://sqs.cn-north-1.amazonaws.com.cn/1/q, cn-north-1,",
        "https://ap-south-1.queue.amazonaws.com/1/q, ap-south-1,",
        "https://queue.amazonaws.com/1/q, us-east-1,",
        "https://vpce-1a.sqs.eu-west-2.vpce.amazonaws.com/1/q, eu-west-2, https://vpce-1a.sqs.eu-west-2.vpce.amazonaws.com/",
        "http://127.0.0.1:9324/1/eu-west-1.fifo, us-east-1, http://127.0.0.1:9324/"
    })
    void regionAndEndpointFollowFromTheQueueUrl(String url, String region, URI endpoint) {
        var settings = new SqsSettings(url, null, null, false);

        assertThat(settings.signingRegion()).isEqualTo(region);
        assertThat(settings.endpointOverride()).isEqualTo(Optional.ofNullable(endpoint));
    }

    @Test
    void aStatedRegionAndEndpointWin() {
        URI endpoint = URI.create("http://127.0.0.1:1");
        var settings = new SqsSettings("https://sqs.eu-west-1.amazonaws.com/1/q", "fr-par", endpoint, false);

        assertThat(settings.signingRegion()).isEqualTo("fr-par");
        assertThat(settings.endpointOverride()).contains(endpoint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uploads", "arn:aws:sqs:eu-west-1:1:q", "http://127.0.0.1/", "http://a b/q", ""})
    void whatIsNoQueueUrlIsRefused(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SqsSettings(url, null, null, false))
                .withMessageContaining("queue URL must look like");
    }
}
