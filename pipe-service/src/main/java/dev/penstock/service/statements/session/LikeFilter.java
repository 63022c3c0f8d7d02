package dev.penstock.service.statements.session;

import com.google.re2j.Pattern;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles the LIKE pattern of a SHOW statement, which ignores case. */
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
        // This is RE2/J: the JDK's matcher backtracks, and takes exponential time in the number of % signs.
        Pattern compiled = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        return name -> compiled.matcher(name).matches();
    }
}
