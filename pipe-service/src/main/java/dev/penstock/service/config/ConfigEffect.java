package dev.penstock.service.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Draft;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What applying a config does to the catalog. */
public record ConfigEffect(List<Draft.Change> changes, List<String> notices) {
    public boolean removesAnything() {
        return changes.stream().anyMatch(change -> change.after() == null);
    }

    /** A sentence for each change, in the past tense, for the log. */
    public List<String> done() {
        return changes.stream()
                .map(change -> verb(change, "Created ", "Changed ", "Removed ") + subject(change) + ".")
                .toList();
    }

    /** A sentence for each change, as {@code penstock check} previews it. */
    public List<String> planned() {
        return changes.stream()
                .map(change -> "Would " + verb(change, "create ", "change ", "remove ") + subject(change)
                        + differences(change) + ".")
                .toList();
    }

    private static String verb(Draft.Change change, String create, String alter, String remove) {
        return change.before() == null ? create : change.after() == null ? remove : alter;
    }

    private static String subject(Draft.Change change) {
        return Definition.kindName(change.subject().getClass()) + " "
                + change.subject().name();
    }

    /** Names the properties that differ, but not their values, which may be secret. */
    private static String differences(Draft.Change change) {
        Definition before = change.before();
        Definition after = change.after();
        if (before == null || after == null) {
            return "";
        }
        ObjectMapper json = new ObjectMapper();
        JsonNode old = json.valueToTree(before);
        JsonNode now = json.valueToTree(after);
        return Stream.of(after.getClass().getRecordComponents())
                .map(RecordComponent::getName)
                .filter(property -> !old.path(property).equals(now.path(property)))
                .map(property -> property.replaceAll("^sealed|Millis$", "")
                        .replaceAll("(?<=[a-z])(?=[A-Z])", "-")
                        .toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ", " (", ")"));
    }
}
