package dev.penstock.service.runtime.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only the choice of a proxy: nothing here makes a connection. */
class EnvironmentProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.example          | ''                      | true
            http://a.example           | ''                      | false
            socket://a.example:5432    | ''                      | false
            https://a.example          | *                       | false
            https://b.A.example        | 'x, a.example'          | false
            https://a.example          | .a.example              | false
            https://b.a.example        | *.a.example             | false
            https://ba.example         | a.example               | true
            https://a.example          | a.example:443           | false
            https://a.example:9000     | a.example:443           | true
            https://192.0.2.130        | 192.0.2.128/25          | false
            https://192.0.2.127        | 192.0.2.128/25          | true
            https://[2001:db8::1]      | 2001:db8::/32           | false
            https://[2001:db8::1]      | 2001:db8::1             | false
            https://localhost          | a.example               | false
            https://[::1]              | ''                      | false
            https://127.0.0.1          | <-loopback>             | true
            """)
    void choosesByTheSchemeAndTheExemptions(URI target, String noProxy, boolean proxied) {
        var proxies = new EnvironmentProxies(Map.of("HTTPS_PROXY", "127.0.0.1:3128", "no_proxy", noProxy));

        assertThat(proxies.select(target))
                .extracting(Proxy::type)
                .containsExactly(proxied ? Proxy.Type.HTTP : Proxy.Type.DIRECT);
    }

    @Test
    void aProxyOfAnotherKindIsRefusedWithoutItsPassword() {
        var proxies = new EnvironmentProxies(Map.of("https_proxy", "socks5://me:hush@127.0.0.1:1080"));

        assertThatThrownBy(() -> proxies.select(URI.create("https://a.example")))
                .hasMessageContaining("HTTPS_PROXY must look like")
                .hasMessageNotContaining("hush");
    }
}
