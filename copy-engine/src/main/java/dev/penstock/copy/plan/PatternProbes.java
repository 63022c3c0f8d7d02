package dev.penstock.copy.plan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a regular expression so that {@link FilePattern} can count every step of a match. It sees only the matcher's
 * calls on the text, and a pattern such as {@code (|)(|)(|)...} takes exponential time without making any. So an empty
 * lookahead, which matches anywhere but asks for the text's length, is put into each group and each repeat that can be
 * empty.
 */
final class PatternProbes {
    private static final String PROBE = "(?=)";
    private static final Pattern GROUP_START = Pattern.compile("\\((?:\\?(?:<?[=!]|>|<\\w+>|[a-zA-Z-]*[:)]))?");
    private static final Pattern REPEAT = Pattern.compile("(?:[?*+]|\\{\\d+(?:,\\d*)?})[?+]?");
    private static final Pattern MAY_BE_EMPTY = Pattern.compile("[$^]|\\\\(?:b\\{g}|[bBAGzZ]|[1-9]\\d*|k<\\w+>)");
    private static final Pattern LITERAL = Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPxN]\\{[^}]*}|\\\\c?.|.");
    private static final Pattern CLASS_START = Pattern.compile("\\[\\^?]?");

    private static final Pattern COMMENTS_FLAG = Pattern.compile("\\(\\?[a-zA-Z-]*x");
    private static final Pattern LEADING_COMMENTS_FLAG = Pattern.compile("\\(\\?[a-zA-Z]*x[a-zA-Z]*\\)");
    private static final Pattern QUOTED_OR_IGNORED = Pattern.compile("\\\\Q(?s:.*?)(?:\\\\E|\\z)|\\\\(?s:.)|\\s|#.*");

    private final String regex;
    private final StringBuilder probed = new StringBuilder();
    private int at;

    private PatternProbes(String regex) {
        this.regex = regex;
    }

    /** Takes a valid expression. The result must be matched with transparent bounds. */
    static String insertInto(String regex) {
        String plain = withoutComments(regex);
        if (COMMENTS_FLAG.matcher(plain).find()) {
            // A pattern that turns on the flag x for only a part of itself cannot be split into items here.
            return regex;
        }
        PatternProbes rewriter = new PatternProbes(plain);
        while (rewriter.at < plain.length()) {
            rewriter.copyItem();
        }
        return rewriter.probed.toString();
    }

    /** Takes out a leading flag x, and the blanks and comments that it allows. */
    private static String withoutComments(String regex) {
        Matcher flags = LEADING_COMMENTS_FLAG.matcher(regex);
        if (!flags.lookingAt() || COMMENTS_FLAG.matcher(regex).find(flags.end())) {
            return regex;
        }
        String rest = QUOTED_OR_IGNORED
                .matcher(regex.substring(flags.end()))
                .replaceAll(part -> part.group().startsWith("\\") ? "$0" : "");
        return flags.group().replace("x", "") + rest;
    }

    private void copyItem() {
        String group = take(GROUP_START);
        if (!group.isEmpty()) {

            probed.append(group).append(group.endsWith(")") ? "" : PROBE);
            return;
        }
        if (regex.charAt(at) == '|') {
            probed.append(regex.charAt(at++));
            return;
        }
        String item = take(MAY_BE_EMPTY);
        if (item.isEmpty() && !startsHere(REPEAT)) {
            item = startsHere(CLASS_START) ? takeClass() : take(LITERAL);
            if (!item.equals("\\Q\\E")) {
                probed.append(item).append(take(REPEAT));
                return;
            }
        }
        String repeat = take(REPEAT);
        probed.append(repeat.isEmpty() ? item : "(?:" + PROBE + item + ")" + repeat);
    }

    private String takeClass() {
        int start = at;
        int depth = 0;
        do {
            depth += !take(CLASS_START).isEmpty() ? 1 : take(LITERAL).equals("]") ? -1 : 0;
        } while (depth > 0 && at < regex.length());
        return regex.substring(start, at);
    }

    private boolean startsHere(Pattern token) {
        return token.matcher(regex).region(at, regex.length()).lookingAt();
    }

    /** Consumes and returns the token at the current position, or an empty string if it is not there. */
    private String take(Pattern token) {
        Matcher found = token.matcher(regex).region(at, regex.length());
        if (!found.lookingAt()) {
            return "";
        }
        at = found.end();
        return found.group();
    }
}
