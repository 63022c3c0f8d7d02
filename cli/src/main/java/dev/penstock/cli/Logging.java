package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.penstock.service.config.Config;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Configures Logback to write to standard error. It is done in code because parsing an XML config slows every start.
 */
final class Logging {
    /** Control characters are replaced, so that a file's name cannot forge a line. */
    private static final String PATTERN =
            "%d{yyyy-MM-dd'T'HH:mm:ss.SSSX, UTC} %-5level %replace(%msg){'\\p{Cc}', '?'}%n"
                    + "%replace(%ex){'[\\p{Cc}&&[^\\n\\t]]', '?'}%nopex";

    private Logging() {}

    static void start(Level ownLevel) {
        start(ownLevel, Config.LogFormat.TEXT);
    }

    static void start(Level ownLevel, Config.LogFormat format) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        PatternLayout text = new PatternLayout();
        text.setContext(context);
        text.setPattern(PATTERN);
        text.start();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setLayout(format == Config.LogFormat.JSON ? new JsonLogLayout() : text);
        encoder.setCharset(UTF_8);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        // Libraries log each retry; Penstock says once what is wrong.
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.ERROR);
        context.getLogger("io.micronaut.http.server.netty.NettyHttpServer").setLevel(Level.OFF);
        context.getLogger("dev.penstock").setLevel(ownLevel);
    }
}
