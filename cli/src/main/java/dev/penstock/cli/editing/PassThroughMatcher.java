package dev.penstock.cli.editing;

import java.util.Map;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.impl.CompletionMatcherImpl;

/**
 * Accepts every candidate from {@link SqlCompleter}. JLine's own matcher would drop a name whose quote was not typed.
 */
final class PassThroughMatcher extends CompletionMatcherImpl {
    @Override
    protected void defaultMatchers(
            Map<LineReader.Option, Boolean> options,
            boolean prefix,
            CompletingParsedLine line,
            boolean caseInsensitive,
            int errors,
            String originalGroupName) {
        exact = line.word()::equalsIgnoreCase;
        matchers.add(offers -> offers);
    }
}
