package dev.penstock.expressions.functions;

import dev.penstock.sql.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses a path into JSON that is given as text, as GET_PATH and FLATTEN take it. */
public final class PathText {
    private static final int MAX_STEPS = 200;

    /** What a path looks like, for error messages. */
    public static final String FORM = "a path such as 'a.b[0]', of at most " + MAX_STEPS + " steps";

    private static final Pattern STEP = Pattern.compile(
            "\\[(?<index>[0-9]{1,9})]|\\[(?<quote>['\"])(?<bracketed>.*?)\\k<quote>]|(?:^|[.:])(?:\"(?<quoted>[^\"]*)\"|(?<bare>[^.:\\[\\]\"]+))");

    private PathText() {}

    /** The steps, or empty if the text is no path. */
    public static Optional<List<Expression.Path.Step>> parse(String path) {
        List<Expression.Path.Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path).useAnchoringBounds(false);
        for (int at = 0; at < path.length() || steps.isEmpty(); at = step.end()) {
            if (steps.size() == MAX_STEPS || !step.region(at, path.length()).lookingAt()) {
                return Optional.empty();
            }
            steps.add(Stream.of("bracketed", "quoted", "bare")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .<Expression.Path.Step>map(Expression.Path.Key::new)
                    .orElseGet(() -> new Expression.Path.Index(Integer.parseInt(step.group("index")))));
        }
        return Optional.of(steps);
    }
}
