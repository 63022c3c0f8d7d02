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
 * A mapping of the config, read as typed values. Scalars are taken as written, so {@code off} and {@code 08470} mean
 * what they say, whatever YAML would make of them. A value with a mistake is noted with its line, and reads as absent.
 */
final class Section {
    private record Reading(Path file, Map<String, String> environment, Mistakes mistakes) {}

    private final Reading reading;
    private final int line;
    private final Runnable spoilInParent;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> spoiled = new HashSet<>();
    private boolean unreadable;

    private Section(Reading reading, int line, Runnable spoilInParent) {
        this.reading = reading;
        this.line = line;
        this.spoilInParent = spoilInParent;
    }

    static Section read(SourceFile source, Map<String, String> environment, Mistakes mistakes) {
        Section root = new Section(new Reading(source.path(), environment, mistakes), 1, () -> {});
        if (source.problem() != null) {
            return root.giveUp(0, source.problem());
        }
        try {
            LoaderOptions options = new LoaderOptions();
            options.setMergeOnCompose(true);
            options.setMaxAliasesForCollections(10_000);
            return root.holding(
                    new Composer(new ParserImpl(new StreamReader(source.text()), options), new Resolver(), options)
                            .getSingleNode());
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a secret.
            return root.giveUp(e.getProblemMark().getLine() + 1, "This is not valid YAML: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            return root.giveUp(0, "This is not valid YAML: " + e.getMessage());
        }
    }

    /** Refuses any key but these. */
    Section allowing(String... known) {
        entries.forEach((key, entry) -> {
            if (!List.of(known).contains(key)) {
                String suggestion = Suggestions.didYouMean(key, List.of(known));
                // The key that was meant is spoiled, rather than missing.
                String meant = Stream.of(known)
                        .filter(name -> suggestion.endsWith(" " + name + "?") && !entries.containsKey(name))
                        .findFirst()
                        .orElse(key);
                spoil(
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

    Section requiring(String... keys) {
        Stream.of(keys)
                .filter(key -> value(key).isEmpty() && isSound(key))
                .forEach(key -> spoil(key, line, key + " is missing."));
        return this;
    }

    /** Whether no mistake has been found so far in what these keys state. If one has, what follows from them is unknown. */
    boolean isSound(String... keys) {
        return !unreadable && Stream.of(keys).noneMatch(spoiled::contains);
    }

    Set<String> keys() {
        return entries.keySet();
    }

    int line() {
        return line;
    }

    Section section(String key) {
        NodeTuple entry = entries.get(key);
        return new Section(reading, entry == null ? line : lineOf(entry.getKeyNode()), () -> spoil(key))
                .holding(entry == null ? null : entry.getValueNode());
    }

    /** Unlike other text, SQL is given even if a variable in it is not set, since its other statements can be checked. */
    Optional<SourceText> sql(String key) {
        return value(key).flatMap(node -> source(key, key, node, Variables.IN_SQL));
    }

    Optional<String> text(String key) {
        return parsed(key, text -> text);
    }

    /** A value that the parser converts, or refuses with an {@link IllegalArgumentException} worded for users. */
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

    /** A list of values, or a single one. */
    <T> List<T> list(String key, Function<String, T> parser) {
        return value(key).stream()
                .flatMap(node -> node instanceof SequenceNode list ? list.getValue().stream() : Stream.of(node))
                .flatMap(node -> parsed(key, "Each item of " + key, node, parser).stream())
                .toList();
    }

    /** The SQL of a file that the key names, in which variables stand for their values too. */
    Optional<SourceText> include(String key, SourceFile other) {
        if (other.problem() != null) {
            reading.mistakes().add(other.path(), 0, other.problem());
            spoil(key);
            return Optional.empty();
        }
        return Optional.of(Variables.IN_SQL.substitute(
                new SourceText(other.text(), other.path(), 1, true), reading.environment(), reading.mistakes()));
    }

    /** Notes a mistake in the section as a whole. */
    void refuse(String problem) {
        giveUp(line, problem);
    }

    private Section holding(@Nullable Node node) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    giveUp(lineOf(entry.getKeyNode()), notSingle("A key"));
                } else if (entries.putIfAbsent(key.getValue(), entry) != null) {
                    spoil(key.getValue(), lineOf(key), key.getValue() + " is stated twice.");
                }
            }
        } else if (node != null && !node.getTag().equals(Tag.NULL)) {
            giveUp(lineOf(node), "Keys with values are expected here, as in 'key: value'.");
        }
        return this;
    }

    private Optional<Node> value(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(NodeTuple::getValueNode)
                .filter(node -> !node.getTag().equals(Tag.NULL));
    }

    private <T> Optional<T> parsed(String key, String subject, Node node, Function<String, T> parser) {
        SourceText source = source(key, subject, node, Variables.AS_THEY_ARE).orElse(null);
        if (source == null || !source.unset().isEmpty()) {
            spoil(key);
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(source.text()));
        } catch (IllegalArgumentException e) {
            spoil(key, source.firstLine(), key + " is not valid. " + e.getMessage());
            return Optional.empty();
        }
    }

    private Optional<SourceText> source(String key, String subject, Node node, Variables variables) {
        if (!(node instanceof ScalarNode scalar)) {
            spoil(key, lineOf(node), notSingle(subject));
            return Optional.empty();
        }
        boolean literal = scalar.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL;
        SourceText stated =
                new SourceText(scalar.getValue(), reading.file(), lineOf(node) + (literal ? 1 : 0), literal);
        return Optional.of(variables.substitute(stated, reading.environment(), reading.mistakes()));
    }

    private void spoil(String key, int place, String problem) {
        reading.mistakes().add(reading.file(), place, problem);
        spoil(key);
    }

    private void spoil(String key) {
        spoiled.add(key);
        spoilInParent.run();
    }

    private Section giveUp(int place, String problem) {
        reading.mistakes().add(reading.file(), place, problem);
        unreadable = true;
        spoilInParent.run();
        return this;
    }

    private static String notSingle(String subject) {
        return subject + " takes a single value. If it starts with [ or {, put it in quotes.";
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
