package dev.penstock.cli.editing;

import dev.penstock.sql.grammar.SqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** The context of the word being completed in an unfinished statement: the words before it, and the tables it names. */
final class CompletionContext {
    private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "INTO", "TABLE", "TRUNCATE");
    private static final Set<String> CONDITION = Set.of("IF", "NOT", "EXISTS");

    /** A table that the statement names. Whatever word follows it is taken as its alias. */
    private record Mention(String table, String alias) {}

    private final List<String> before;
    private final List<Mention> mentions = new ArrayList<>();

    CompletionContext(TypedWord typed) {
        List<String> earlier = words(typed.line().substring(0, typed.start()));
        this.before = earlier.subList(earlier.lastIndexOf(";") + 1, earlier.size());
        List<String> all = Stream.of(before, List.of(""), words(typed.line().substring(typed.cursor())))
                .flatMap(List::stream)
                .takeWhile(word -> !word.equals(";"))
                .filter(word -> !word.equals("AS") && !CONDITION.contains(word))
                .toList();
        for (int index = 1; index < all.size(); index++) {
            if (BEFORE_TABLE.contains(all.get(index - 1)) && all.get(index).matches("[A-Z_\"].*")) {
                mentions.add(new Mention(all.get(index), index + 1 < all.size() ? all.get(index + 1) : ""));
            }
        }
    }

    String soFar() {
        return String.join(" ", before);
    }

    /** The kind of object whose name should follow the previous word. */
    Optional<CatalogNames.Kind> expected() {
        String last = before.stream().filter(word -> !CONDITION.contains(word)).reduce("", (earlier, later) -> later);
        return BEFORE_TABLE.contains(last)
                ? Optional.of(CatalogNames.Kind.TABLE)
                : Stream.of(CatalogNames.Kind.values())
                        .filter(kind -> kind.name().equals(last))
                        .findFirst();
    }

    List<String> tables() {
        return mentions.stream().map(Mention::table).toList();
    }

    /** The table that a column's qualifier stands for. */
    String tableOf(String qualifier) {
        return mentions.stream()
                .filter(mention -> mention.alias().equalsIgnoreCase(qualifier)
                        || mention.table().endsWith("." + qualifier.toUpperCase(Locale.ROOT)))
                .map(Mention::table)
                .findFirst()
                .orElse(qualifier);
    }

    /** The tokens, in upper case unless they are quoted, with the parts of a name joined. */
    private static List<String> words(String sql) {
        List<String> words = new ArrayList<>();
        int previous = Token.EOF;
        for (Token token : new SqlLexer(CharStreams.fromString(sql)).getAllTokens()) {
            String text = token.getType() == SqlLexer.QUOTED_WORD
                    ? token.getText()
                    : token.getText().toUpperCase(Locale.ROOT);
            boolean joined = !words.isEmpty() && (token.getType() == SqlLexer.DOT || previous == SqlLexer.DOT);
            words.add(joined ? words.remove(words.size() - 1) + text : text);
            previous = token.getType();
        }
        return words;
    }
}
