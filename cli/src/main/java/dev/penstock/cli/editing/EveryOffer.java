package dev.penstock.cli.editing;

import java.util.Map;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.impl.CompletionMatcherImpl;

/** Shows all that {@link Completion} offers. JLine's own matching would drop a name whose quote was not typed. */
final class EveryOffer extends CompletionMatcherImpl {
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
