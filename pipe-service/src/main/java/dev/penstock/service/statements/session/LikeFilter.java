package dev.penstock.service.statements.session;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The LIKE of SHOW, which ignores case. */
public final class LikeFilter {
    private LikeFilter() {}

    public static Predicate<String> of(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        StringBuilder regex = new StringBuilder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (!escaped && character == '\\') {
                escaped = true;
                continue;
            }
            regex.append(
                    !escaped && character == '%'
                            ? ".*"
                            : !escaped && character == '_' ? "." : Pattern.quote(Character.toString(character)));
            escaped = false;
        }
        Pattern compiled = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        return name -> compiled.matcher(name).matches();
    }
}
