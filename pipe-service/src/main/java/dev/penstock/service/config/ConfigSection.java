package dev.penstock.service.config;

import dev.penstock.expressions.names.Suggestions;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A YAML mapping of the config, read as typed values. Scalars are parsed from their text, so YAML's own typing cannot
 * turn {@code off} or {@code 08470} into something else. A bad value is recorded as an error with its line, and reads
 * as absent.
 */
final class ConfigSection {
    private record Context(Path file, Map<String, String> environment, ConfigErrors errors) {}

    private final Context context;
    private final int line;
    private final Runnable invalidateInParent;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> invalidKeys = new HashSet<>();
    private boolean unreadable;

    private ConfigSection(Context context, int line, Runnable invalidateInParent) {
        this.context = context;
        this.line = line;
        this.invalidateInParent = invalidateInParent;
    }

    static ConfigSection read(SourceFile source, Map<String, String> environment, ConfigErrors errors) {
        ConfigSection root = new ConfigSection(new Context(source.path(), environment, errors), 1, () -> {});
        if (source.problem() != null) {
            return root.failSection(0, source.problem());
        }
        try {
            LoaderOptions options = new LoaderOptions();
            options.setMergeOnCompose(true);
            options.setMaxAliasesForCollections(10_000);
            return root.withEntries(
                    new Composer(new ParserImpl(new StreamReader(source.text()), options), new Resolver(), options)
                            .getSingleNode());
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a secret.
            return root.failSection(
                    e.getProblemMark().getLine() + 1, "This is not valid YAML: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            return root.failSection(0, "This is not valid YAML: " + e.getMessage());
        }
    }

    /** Records an error for each key that is not among these. */
    ConfigSection allowing(String... known) {
        entries.forEach((key, entry) -> {
            if (!List.of(known).contains(key)) {
                String suggestion = Suggestions.didYouMean(key, List.of(known));
                // Mark the intended key as invalid, so that it is not also reported as missing.
                String meant = Stream.of(known)
                        .filter(name -> suggestion.endsWith(" " + name + "?") && !entries.containsKey(name))
                        .findFirst()
                        .orElse(key);
                invalidate(
                        meant,
                        lineOf(entry.getKeyNode()),
                        "Unknown key " + key + "."
                                + (suggestion.isEmpty()
                                        ? " The keys here are " + String.join(", ", known) + "."
                                        : suggestion));
            }
        });
        return this;
    }

    ConfigSection requiring(String... keys) {
        Stream.of(keys)
                .filter(key -> value(key).isEmpty() && isValid(key))
                .forEach(key -> invalidate(key, line, key + " is missing."));
        return this;
    }

    /**
     * Whether the values of these keys have had no error so far. Checks that depend on an invalid key should be
     * skipped.
     */
    boolean isValid(String... keys) {
        return !unreadable && Stream.of(keys).noneMatch(invalidKeys::contains);
    }

    Set<String> keys() {
        return entries.keySet();
    }

    int line() {
        return line;
    }

    ConfigSection section(String key) {
        NodeTuple entry = entries.get(key);
        return new ConfigSection(context, entry == null ? line : lineOf(entry.getKeyNode()), () -> invalidate(key))
                .withEntries(entry == null ? null : entry.getValueNode());
    }

    /** Returns SQL even if a variable in it is unset, so that its other statements can still be checked. */
    Optional<SourceText> sql(String key) {
        return value(key).flatMap(node -> source(key, key, node, EnvSubstitution.IN_SQL));
    }

    Optional<String> text(String key) {
        return parsed(key, text -> text);
    }

    /**
     * Parses a key's value. The parser rejects it by throwing an {@link IllegalArgumentException} whose message is for
     * users.
     */
    <T> Optional<T> parsed(String key, Function<String, T> parser) {
        return value(key).flatMap(node -> parsed(key, key, node, parser));
    }

    Optional<Boolean> flag(String key) {
        return parsed(key, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("It takes true or false.");
        });
    }

    /** Parses a key's list of values. A single value counts as a list of one. */
    <T> List<T> list(String key, Function<String, T> parser) {
        return value(key).stream()
                .flatMap(node -> node instanceof SequenceNode list ? list.getValue().stream() : Stream.of(node))
                .flatMap(node -> parsed(key, "Each item of " + key, node, parser).stream())
                .toList();
    }

    /** The SQL of a file that the key names, with its variables substituted. */
    Optional<SourceText> include(String key, SourceFile other) {
        if (other.problem() != null) {
            context.errors().add(other.path(), 0, other.problem());
            invalidate(key);
            return Optional.empty();
        }
        return Optional.of(EnvSubstitution.IN_SQL.substitute(
                new SourceText(other.text(), other.path(), 1, true), context.environment(), context.errors()));
    }

    /** Records an error in the section as a whole. */
    void refuse(String problem) {
        failSection(line, problem);
    }

    private ConfigSection withEntries(@Nullable Node node) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    failSection(lineOf(entry.getKeyNode()), notSingle("A key"));
                } else if (entries.putIfAbsent(key.getValue(), entry) != null) {
                    invalidate(key.getValue(), lineOf(key), key.getValue() + " is stated twice.");
                }
            }
        } else if (node != null && !node.getTag().equals(Tag.NULL)) {
            failSection(lineOf(node), "Keys with values are expected here, as in 'key: value'.");
        }
        return this;
    }

    private Optional<Node> value(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(NodeTuple::getValueNode)
                .filter(node -> !node.getTag().equals(Tag.NULL));
    }

    private <T> Optional<T> parsed(String key, String subject, Node node, Function<String, T> parser) {
        SourceText source = source(key, subject, node, EnvSubstitution.VERBATIM).orElse(null);
        if (source == null || !source.unset().isEmpty()) {
            invalidate(key);
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(source.text()));
        } catch (IllegalArgumentException e) {
            invalidate(key, source.firstLine(), key + " is not valid. " + e.getMessage());
            return Optional.empty();
        }
    }

    private Optional<SourceText> source(String key, String subject, Node node, EnvSubstitution variables) {
        if (!(node instanceof ScalarNode scalar)) {
            invalidate(key, lineOf(node), notSingle(subject));
            return Optional.empty();
        }
        boolean literal = scalar.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL;
        SourceText stated =
                new SourceText(scalar.getValue(), context.file(), lineOf(node) + (literal ? 1 : 0), literal);
        return Optional.of(variables.substitute(stated, context.environment(), context.errors()));
    }

    private void invalidate(String key, int errorLine, String problem) {
        context.errors().add(context.file(), errorLine, problem);
        invalidate(key);
    }

    private void invalidate(String key) {
        invalidKeys.add(key);
        invalidateInParent.run();
    }

    private ConfigSection failSection(int errorLine, String problem) {
        context.errors().add(context.file(), errorLine, problem);
        unreadable = true;
        invalidateInParent.run();
        return this;
    }

    private static String notSingle(String subject) {
        return subject + " takes a single value. If it starts with [ or {, put it in quotes.";
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
