package dev.penstock.expressions.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes an XML element as {@code {"@":tag,"@name":attribute,"$":content}}. Content with several parts is an array. */
final class ElementWriter {
    /** A placeholder for the {@code [} that content needs if it gets a second part. JSON never has this character. */
    private static final char NO_BRACKET = 0;

    /** The text that is auto-converted to a number or boolean. Codes such as 00501, +44 and 12E3 stay strings. */
    private static final Pattern CONVERTIBLE =
            Pattern.compile("true|false|(?!-0$)-?(0|[1-9][0-9]{0,37})(\\.[0-9]{1,37})?");

    private static final class OpenElement {
        int contentStart;
        int parts;
    }

    private final XmlOptions options;
    private final StringBuilder json = new StringBuilder();
    private final StringBuilder text = new StringBuilder();
    private final Deque<OpenElement> open = new ArrayDeque<>();
    private final Matcher convertible = CONVERTIBLE.matcher("");
    private int unusedBrackets;

    ElementWriter(XmlOptions options) {
        this.options = options;
    }

    void startElement(String name) {
        if (!open.isEmpty()) {
            endTextBesideElement();
            startPart();
        }
        open.push(new OpenElement());
        json.append("{\"@\":\"").append(name).append('"');
    }

    void attribute(String name, String value) {
        json.append(",\"@").append(name).append("\":");
        writeScalar(value);
    }

    void characters(char[] characters, int from, int length) {
        text.append(characters, from, length);
    }

    void endElement() {
        if (open.element().parts == 0) {
            endText();
        } else {
            endTextBesideElement();
        }
        json.append(open.pop().parts > 1 ? "]}" : "}");
    }

    /** A lower estimate of the finished record's length in bytes. */
    int minLength() {
        return json.length() - unusedBrackets + text.length();
    }

    /** Returns the record's JSON once its outermost element has ended, and resets for the next. */
    byte[] finish() {
        byte[] record = json.toString().replace(String.valueOf(NO_BRACKET), "").getBytes(UTF_8);
        json.setLength(0);
        unusedBrackets = 0;
        return record;
    }

    /** Ends text that is next to a child element. If it is only white space, it is indentation and is dropped. */
    private void endTextBesideElement() {
        if (!text.toString().trim().isEmpty()) {
            endText();
        }
        text.setLength(0);
    }

    private void endText() {
        startPart();
        writeScalar(options.preserveSpace() ? text.toString() : text.toString().trim());
        text.setLength(0);
    }

    private void startPart() {
        OpenElement element = open.element();
        if (++element.parts == 1) {
            element.contentStart = json.append(",\"$\":").length();
            json.append(NO_BRACKET);
            unusedBrackets++;
            return;
        }
        if (element.parts == 2) {
            json.setCharAt(element.contentStart, '[');
            unusedBrackets--;
        }
        json.append(',');
    }

    private void writeScalar(String value) {
        if (options.autoConvert() && convertible.reset(value).matches()) {
            json.append(value);
        } else {
            JsonStringEncoder.getInstance().quoteAsString(value, json.append('"'));
            json.append('"');
        }
    }
}
