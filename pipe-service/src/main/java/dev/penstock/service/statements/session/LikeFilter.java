package dev.penstock.service.statements.session;

import com.google.re2j.Pattern;
import java.util.function.Predicate;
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
        boolean afterAnyText = false;
        for (int character : pattern.codePoints().toArray()) {
            if (!escaped && character == '\\') {
                escaped = true;
                continue;
            }
            boolean anyText = !escaped && character == '%';
            if (!anyText) {
                regex.append(!escaped && character == '_' ? "." : Pattern.quote(Character.toString(character)));
            } else if (!afterAnyText) {
                regex.append(".*");
            }
            afterAnyText = anyText;
            escaped = false;
        }
        // The JDK's matcher would backtrack, and take twice as long for each % in the pattern.
        Pattern compiled = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        return name -> compiled.matcher(name).matches();
    }
}
