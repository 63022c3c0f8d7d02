package dev.penstock.expressions.xml;

import dev.penstock.expressions.text.BadFileException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Reads XML as a stream of records, and returns each as JSON. Malformed XML throws {@link BadFileException}. */
public final class ElementReader implements Closeable {
    private final XmlOptions options;
    private final RootWrappingReader text;
    private final XMLStreamReader parser;
    private final ElementWriter writer;

    /** The number of elements around a record, including the root that {@link RootWrappingReader} adds. */
    private final int outerDepth;

    private int depth;
    private int line;

    public ElementReader(InputStream utf8, long maxBytes, XmlOptions options) throws IOException {
        this.options = options;
        this.writer = new ElementWriter(options);
        this.outerDepth = options.stripOuter() ? 2 : 1;
        try {
            this.text = new RootWrappingReader(utf8, maxBytes, options.maxRecordBytes());
            this.parser = newFactory().createXMLStreamReader(text);
        } catch (CharacterCodingException e) {
            throw notUtf8();
        } catch (XMLStreamException e) {
            throw XmlErrors.at(null, XmlErrors.explain(e, false));
        }
    }

    /** The line of the last record's opening tag. */
    public int line() {
        return line;
    }

    /** The next record, or null after the last. */
    public byte @Nullable [] next() throws IOException {
        try {
            while (parser.hasNext()) {
                if (depth <= outerDepth) {
                    text.startRecord();
                }
                if (handle(parser.next())) {
                    byte[] json = writer.finish();
                    checkLength(json.length);
                    return json;
                }
                checkLength(writer.minLength());
            }
            return null;
        } catch (XMLStreamException e) {
            throw translate(e);
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    /** Creates a factory for each reader, because factories are not thread-safe. */
    private static XMLInputFactory newFactory() {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        // Turn off the JDK's limits, which vary by version and count every &amp; in a file. With no DTD nothing can
        // expand, and Penstock's own limits still apply.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
        factory.setProperty("jdk.xml.maxElementDepth", "0");
        factory.setProperty("jdk.xml.elementAttributeLimit", "10000");
        return factory;
    }

    /** Handles a parser event, and returns whether it ends a record. */
    private boolean handle(int event) throws BadFileException {
        switch (event) {
            case XMLStreamConstants.START_ELEMENT -> startElement();
            case XMLStreamConstants.END_ELEMENT -> {
                if (depth-- > outerDepth) {
                    writer.endElement();
                    return depth == outerDepth;
                }
            }
            case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> characters();
            default -> {}
        }
        return false;
    }

    private void startElement() throws BadFileException {
        if (++depth <= outerDepth) {
            return;
        }
        if (depth - outerDepth > options.maxNesting()) {
            throw errorHere("nesting is deeper than the limit of " + options.maxNesting() + ". Flatten the document.");
        }
        if (depth == outerDepth + 1) {
            line = RootWrappingReader.lineOf(parser.getLocation());
        }
        writer.startElement(name(parser.getPrefix(), parser.getLocalName()));
        for (int i = 0; i < parser.getAttributeCount(); i++) {
            writer.attribute(
                    name(parser.getAttributePrefix(i), parser.getAttributeLocalName(i)), parser.getAttributeValue(i));
        }
    }

    private void characters() throws BadFileException {
        if (depth > outerDepth) {
            writer.characters(parser.getTextCharacters(), parser.getTextStart(), parser.getTextLength());
        } else if (!parser.isWhiteSpace()) {
            throw errorHere(
                    depth == 1
                            ? "there is text outside any element. If it is not XML, correct the TYPE or the COMPRESSION."
                            : "the outer element has text of its own. Leave out STRIP_OUTER_ELEMENT to keep it.");
        }
    }

    private static String name(@Nullable String prefix, String localName) {
        return prefix == null || prefix.isEmpty() ? localName : prefix + ":" + localName;
    }

    private void checkLength(int length) throws BadFileException {
        if (length > options.maxRecordBytes()) {
            throw errorHere(XmlErrors.tooLong(options));
        }
    }

    private BadFileException errorHere(String message) {
        return XmlErrors.at(parser.getLocation(), message);
    }

    /** Converts a parser failure to a {@link BadFileException}, unless it wraps an I/O failure of the underlying stream. */
    private IOException translate(XMLStreamException failure) {
        Throwable cause = failure.getNestedException();
        if (cause instanceof RootWrappingReader.RecordTooLongException) {
            return XmlErrors.at(failure.getLocation(), XmlErrors.tooLong(options));
        }
        if (cause instanceof CharacterCodingException) {
            return notUtf8();
        }
        return cause instanceof IOException unread
                ? unread
                : XmlErrors.at(failure.getLocation(), XmlErrors.explain(failure, text.hasEnded()));
    }

    private static BadFileException notUtf8() {
        return XmlErrors.at(
                null, "the text is not valid UTF-8. State its ENCODING, or set REPLACE_INVALID_CHARACTERS = TRUE.");
    }
}
