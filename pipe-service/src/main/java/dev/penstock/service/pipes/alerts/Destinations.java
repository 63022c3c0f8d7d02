package dev.penstock.service.pipes.alerts;

import dev.penstock.expressions.names.Options;
import dev.penstock.notifier.kafka.KafkaSender;
import dev.penstock.notifier.outbound.Sender;
import dev.penstock.notifier.outbound.WebhookSender;
import dev.penstock.notifier.sqs.SqsSender;
import dev.penstock.notifier.sqs.SqsSettings;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.QualifiedName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds notification integrations from their SQL options, and creates their senders. It makes no connections. */
public final class Destinations {
    private static final String OWNER = "a notification integration";
    private static final Set<String> UNENCRYPTED_OPTIONS = Set.of("ENABLED", "COMMENT");

    private enum Type {
        QUEUE,
        WEBHOOK
    }

    private enum Provider {
        AWS_SQS,
        KAFKA
    }

    private enum Direction {
        OUTBOUND
    }

    private record Destination(String provider, String name, Supplier<Sender> sender) {}

    private final SecretBox secrets;

    public Destinations(SecretBox secrets) {
        this.secrets = secrets;
    }

    public NotificationIntegration define(QualifiedName name, List<Option> stated) {
        return merge(name, List.of(), stated, true, "");
    }

    /** Applies the given options to an integration, and keeps its other options. */
    public NotificationIntegration alter(NotificationIntegration old, List<Option> stated) {
        return merge(old.name(), optionsOf(old), stated, old.enabled(), old.comment());
    }

    Sender open(NotificationIntegration integration) {
        return read(new Options(optionsOf(integration), OWNER)).sender().get();
    }

    private NotificationIntegration merge(
            QualifiedName name, List<Option> kept, List<Option> stated, boolean enabled, String comment) {
        Options changes = new Options(stated, OWNER);
        List<Option> all = Stream.concat(
                        kept.stream()
                                .filter(option -> changes.find(option.name()).isEmpty()),
                        stated.stream())
                .toList();
        Options options = new Options(all, OWNER);
        Destination destination = read(options);
        NotificationIntegration integration = new NotificationIntegration(
                name,
                options.flag("ENABLED").orElse(enabled),
                destination.provider(),
                destination.name(),
                secrets.seal(SqlText.options(all.stream()
                        .filter(option -> !UNENCRYPTED_OPTIONS.contains(option.name()))
                        .toList())),
                options.text("COMMENT").orElse(comment));
        options.finish();
        return integration;
    }

    /** A webhook's URL, headers and body, and Kafka's properties, may hold a token or a password. */
    public static boolean mayHoldSecret(Option option) {
        return option.name().startsWith("WEBHOOK_") || option.name().equals("KAFKA_PROPERTIES");
    }

    /** The integration's options, decrypted. */
    public List<Option> optionsOf(NotificationIntegration integration) {
        return SqlParser.parseOptions(
                secrets.open(integration.sealedOptions())
                        .orElseThrow(
                                () -> SqlException.invalid(
                                        "Integration " + integration.name()
                                                + " was encrypted under another secret.key. Restore that file, or create the integration again.")));
    }

    private static Destination read(Options options) {
        options.refuse(
                "is not supported. Use an SQS queue, with NOTIFICATION_PROVIDER = AWS_SQS.", "AWS_SNS_TOPIC_ARN");
        options.refuse(
                "is not supported. Put the secret in the URL or a header: both are stored encrypted.",
                "WEBHOOK_SECRET");
        options.text("NOTIFICATION_PROVIDER")
                .filter(provider -> provider.matches("(?i)AZURE_.*|GCP_.*"))
                .ifPresent(provider -> {
                    throw options.invalid(
                            "NOTIFICATION_PROVIDER",
                            "NOTIFICATION_PROVIDER = " + provider
                                    + " is not supported. A pipe needs no integration: its sweeps find new files, and events can come"
                                    + " through a Kafka listener in the config. Error notifications go to SQS, Kafka or a webhook.");
                });
        options.choice("DIRECTION", Direction.class);
        try {
            if (options.choice("TYPE", Type.class).orElseThrow(() -> missing("TYPE = QUEUE or WEBHOOK"))
                    == Type.WEBHOOK) {
                return webhook(options);
            }
            return options.choice("NOTIFICATION_PROVIDER", Provider.class)
                                    .orElseThrow(() -> missing("NOTIFICATION_PROVIDER = AWS_SQS or KAFKA"))
                            == Provider.KAFKA
                    ? kafka(options)
                    : sqs(options);
        } catch (IllegalArgumentException e) {
            throw SqlException.invalid(String.valueOf(e.getMessage()));
        }
    }

    private static Destination webhook(Options options) {
        String url = required(options, "WEBHOOK_URL");
        Sender sender = new WebhookSender(
                url,
                pairs(options, "WEBHOOK_HEADERS"),
                options.text("WEBHOOK_BODY_TEMPLATE").orElse(null));
        return new Destination(Type.WEBHOOK.name(), URI.create(url).getHost(), () -> sender);
    }

    private static Destination kafka(Options options) {
        String topic = required(options, "KAFKA_TOPIC");
        Sender sender = new KafkaSender(
                required(options, "KAFKA_BOOTSTRAP_SERVERS"), topic, pairs(options, "KAFKA_PROPERTIES"));
        return new Destination(Provider.KAFKA.name(), topic, () -> sender);
    }

    private static Destination sqs(Options options) {
        SqsSettings queue = new SqsSettings(
                required(options, "AWS_SQS_QUEUE_URL"),
                options.text("REGION").orElse(null),
                options.parsed("ENDPOINT", SqsSettings::endpoint).orElse(null),
                false);
        return new Destination(Provider.AWS_SQS.name(), queue.queueUrl(), () -> new SqsSender(queue));
    }

    private static Map<String, String> pairs(Options options, String name) {
        List<Option> stated = options.nested(name).orElse(List.of());
        Options pairs = new Options(stated, name);
        return stated.stream()
                .collect(Collectors.toMap(
                        Option::name, pair -> pairs.text(pair.name()).orElseThrow()));
    }

    private static String required(Options options, String name) {
        return options.text(name).orElseThrow(() -> missing(name));
    }

    private static SqlException missing(String option) {
        return SqlException.invalid("This notification integration needs " + option + ".");
    }
}
