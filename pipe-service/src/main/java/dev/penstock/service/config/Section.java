package dev.penstock.service.config;

import dev.penstock.copy.binding.Suggestions;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
 * A mapping of the config, read as typed values with errors that give their line. Scalars are taken as written, so
 * {@code off} and {@code 08470} mean what they say, whatever YAML would make of them.
 */
final class Section {
    private final Path file;
    private final int line;
    private final Map<String, String> environment;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

    private Section(Path file, int line, Map<String, String> environment, @Nullable Node node) {
        this.file = file;
        this.line = line;
        this.environment = environment;
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String key = scalar(entry.getKeyNode(), "A key").getValue();
                if (entries.put(key, entry) != null) {
                    throw problem(entry.getKeyNode(), key + " is stated twice.");
                }
            }
        } else if (node != null && !node.getTag().equals(Tag.NULL)) {
            throw problem(node, "Keys with values are expected here, as in 'key: value'.");
        }
    }

    static Section empty(Path file) {
        return new Section(file, 0, Map.of(), null);
    }

    static Section read(Path file, Map<String, String> environment) {
        try {
            LoaderOptions options = new LoaderOptions();
            options.setMergeOnCompose(true);
            options.setMaxAliasesForCollections(10_000);
            Node root = new Composer(new ParserImpl(new StreamReader(readText(file)), options), new Resolver(), options)
                    .getSingleNode();
            return new Section(file, 1, environment, root);
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a secret.
            throw new ConfigException(
                    file, e.getProblemMark().getLine() + 1, "This is not valid YAML: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            throw new ConfigException(file, 0, "This is not valid YAML: " + e.getMessage());
        }
    }

    /** Refuses any key but these. */
    Section allowing(String... known) {
        entries.forEach((key, entry) -> {
            if (!List.of(known).contains(key)) {
                String suggestion = Suggestions.didYouMean(key, List.of(known));
                throw problem(
                        entry.getKeyNode(),
                        "Unknown key " + key + "."
                                + (suggestion.isEmpty()
                                        ? " The keys here are " + String.join(", ", known) + "."
                                        : suggestion));
            }
        });
        return this;
    }

    Set<String> keys() {
        return entries.keySet();
    }

    int line() {
        return line;
    }

    Section section(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null
                ? new Section(file, line, environment, null)
                : new Section(file, lineOf(entry.getKeyNode()), environment, entry.getValueNode());
    }

    Optional<SourceText> sql(String key) {
        return value(key).map(node -> source(scalar(node, key), Variables.IN_SQL));
    }

    Optional<String> text(String key) {
        return source(key).map(SourceText::text);
    }

    /** A value that the parser converts, or refuses with an {@link IllegalArgumentException} worded for users. */
    <T> Optional<T> parsed(String key, Function<String, T> parser) {
        return source(key).map(source -> {
            try {
                return parser.apply(source.text());
            } catch (IllegalArgumentException e) {
                throw new ConfigException(file, source.firstLine(), key + " is not valid. " + e.getMessage());
            }
        });
    }

    Optional<Boolean> flag(String key) {
        return parsed(key, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("It takes true or false.");
        });
    }

    /** A list of values, or a single one. */
    List<String> texts(String key) {
        return value(key).stream()
                .flatMap(node -> node instanceof SequenceNode list ? list.getValue().stream() : Stream.of(node))
                .map(node -> source(scalar(node, "Each item of " + key), Variables.AS_THEY_ARE)
                        .text())
                .toList();
    }

    /** Reads a file of SQL, in which variables stand for their values too. */
    SourceText include(Path other) {
        return Variables.IN_SQL.substitute(new SourceText(readText(other), other, 1, true), environment);
    }

    ConfigException missing(String key) {
        return problem(key + " is missing.");
    }

    ConfigException problem(String message) {
        return new ConfigException(file, line, message);
    }

    private Optional<SourceText> source(String key) {
        return value(key).map(node -> source(scalar(node, key), Variables.AS_THEY_ARE));
    }

    private Optional<Node> value(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(NodeTuple::getValueNode)
                .filter(node -> !node.getTag().equals(Tag.NULL));
    }

    private SourceText source(ScalarNode node, Variables variables) {
        boolean literal = node.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL;
        int firstLine = lineOf(node) + (literal ? 1 : 0);
        return variables.substitute(new SourceText(node.getValue(), file, firstLine, literal), environment);
    }

    private ScalarNode scalar(Node node, String what) {
        if (node instanceof ScalarNode scalar) {
            return scalar;
        }
        throw problem(node, what + " takes a single value. If it starts with [ or {, put it in quotes.");
    }

    private ConfigException problem(Node node, String message) {
        return new ConfigException(file, lineOf(node), message);
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static String readText(Path file) {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            throw new ConfigException(file, 0, "There is no such file.");
        } catch (CharacterCodingException e) {
            throw new ConfigException(file, 0, "The file is not UTF-8. Save it in that encoding.");
        } catch (IOException e) {
            throw new ConfigException(file, 0, "The file cannot be read: " + e);
        }
    }
}
