package dev.penstock.service.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Keeps the manual's links, its index and the test names that it cites from going stale. */
class DocsTest {
    private static final Path DOCS = Shipped.TOP.resolve("docs");
    private static final Path INDEX = DOCS.resolve("README.md");

    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    /** The groups are the path, which is empty for a link within the page, and the optional anchor. */
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\\)");

    /** The groups are the class and the optional method. */
    private static final Pattern TEST_NAME = Pattern.compile("`([A-Z]\\w+(?:Test|Contract))(?:\\.(\\w+))?`");

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<Path> pages = new ArrayList<>(filesIn(DOCS, ".md"));
        pages.addAll(List.of(Shipped.TOP.resolve("README.md"), Shipped.TOP.resolve("CHANGELOG.md")));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (MatchResult link : find(RELATIVE_LINK, page)) {
                Path target = targetOf(link, page);
                String anchor = link.group(2);
                if (!Files.exists(target)
                        || (anchor != null && !anchorsOf(target).contains(anchor))) {
                    broken.add(Shipped.TOP.relativize(page) + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageIsInTheIndex() throws IOException {
        List<Path> indexed = find(RELATIVE_LINK, INDEX).stream()
                .map(link -> targetOf(link, INDEX))
                .toList();
        assertThat(filesIn(DOCS, ".md"))
                .filteredOn(page -> !indexed.contains(page))
                .containsExactly(INDEX);
    }

    @Test
    void everyTestThatAPageNamesExists() throws IOException {
        List<Path> sources = filesIn(Shipped.TOP, ".java");
        List<String> missing = new ArrayList<>();
        for (Path page : filesIn(DOCS, ".md")) {
            for (MatchResult name : find(TEST_NAME, page)) {
                if (!isDeclared(name.group(1), name.group(2), sources)) {
                    missing.add(Shipped.TOP.relativize(page) + ": " + name.group());
                }
            }
        }
        assertThat(missing).isEmpty();
    }

    private static boolean isDeclared(String type, @Nullable String method, List<Path> sources) throws IOException {
        for (Path source : sources) {
            if (source.endsWith(type + ".java")
                    && (method == null || Files.readString(source).contains(" " + method + "("))) {
                return true;
            }
        }
        return false;
    }

    private static Path targetOf(MatchResult link, Path page) {
        return link.group(1).isEmpty()
                ? page
                : page.resolveSibling(link.group(1)).normalize();
    }

    /** GitHub's anchor for a heading is its text in lower case, without punctuation and with hyphens for spaces. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return find(HEADING, page).stream()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    /** The matches in a page, outside its code blocks. */
    private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(CODE_BLOCK.matcher(Files.readString(page)).replaceAll(""))
                .results()
                .toList();
    }

    /** Build output is left out, since other modules may be creating and deleting files there during the walk. */
    private static List<Path> filesIn(Path folder, String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                String name = String.valueOf(entry.getFileName());
                if (name.endsWith(suffix)) {
                    found.add(entry);
                } else if (Files.isDirectory(entry) && !name.matches("\\..*|target|node_modules")) {
                    found.addAll(filesIn(entry, suffix));
                }
            }
        }
        return found;
    }
}
