package dev.penstock.objectstore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.ObjectInfo;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * One page of a List Blobs response, without folders and pending copies.
 *
 * @param nextMarker empty on the last page
 */
record ListingPage(List<ObjectInfo> blobs, String nextMarker) {
    static ListingPage read(InputStream xml) throws IOException {
        Element root = parse(xml);
        List<ObjectInfo> blobs = new ArrayList<>();
        for (Element blob : children(child(root, "Blobs").orElseThrow(() -> notAListing(null)), "Blob")) {
            Element listed = child(blob, "Properties").orElseThrow(() -> notAListing(null));
            BlobProperties properties = BlobProperties.of(
                    text(listed, "Content-Length"),
                    text(listed, "Etag"),
                    text(listed, "Last-Modified"),
                    text(listed, "ResourceType"),
                    child(blob, "Metadata").flatMap(metadata -> text(metadata, "hdi_isfolder")),
                    text(listed, "CopyStatus"));
            if (!properties.isFolder() && !properties.isBeingCopied()) {
                ObjectInfo version = properties.version(name(blob));
                blobs.add(text(listed, "AccessTier").equals(Optional.of("Archive")) ? version.asArchived() : version);
            }
        }
        return new ListingPage(blobs, text(root, "NextMarker").orElse(""));
    }

    /** Azure percent-encodes a name that is illegal in XML, and marks it with the attribute Encoded. */
    private static String name(Element blob) throws IOException {
        Element name = child(blob, "Name").orElseThrow(() -> notAListing(null));
        try {
            return Boolean.parseBoolean(name.getAttribute("Encoded"))
                    ? URLDecoder.decode(name.getTextContent().replace("+", "%2B"), UTF_8)
                    : name.getTextContent();
        } catch (IllegalArgumentException e) {
            throw notAListing(e);
        }
    }

    private static Element parse(InputStream xml) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // Without a handler, the parser also prints its errors to standard error.
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(xml).getDocumentElement();
        } catch (ParserConfigurationException | SAXException e) {
            throw notAListing(e);
        }
    }

    private static Optional<String> text(Element parent, String name) {
        return child(parent, name).map(Element::getTextContent);
    }

    private static Optional<Element> child(Element parent, String name) {
        return children(parent, name).stream().findFirst();
    }

    /** Matches the name case-insensitively, because metadata names keep the case that their writer used. */
    private static List<Element> children(Element parent, String name) {
        List<Element> found = new ArrayList<>();
        for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element element && element.getTagName().equalsIgnoreCase(name)) {
                found.add(element);
            }
        }
        return found;
    }

    private static IOException notAListing(@Nullable Exception cause) {
        return new IOException("the server's answer is not a list of blobs. Check the endpoint.", cause);
    }
}
