package dev.penstock.expressions.xml;

import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Converts one XML document to the JSON that a VARIANT stores. */
public final class XmlText {
    private static final XmlOptions DEFAULTS = new XmlOptions(false, false, true, 64 << 20, 1000);

    private XmlText() {}

    /** Converts UTF-8 text to compact JSON. Throws {@link BadValueException} unless it is exactly one element. */
    public static byte[] toJson(byte[] bytes, int from, int to) {
        try (ElementReader reader =
                new ElementReader(new ByteArrayInputStream(bytes, from, to - from), to - from, DEFAULTS)) {
            byte[] json = reader.next();
            if (json == null || reader.next() != null) {
                throw new BadValueException(
                        XmlErrors.CODE,
                        XmlErrors.SQL_STATE,
                        XmlErrors.PREFIX + BadValueException.quote(bytes, from, to)
                                + " is not one element. Put it all in one.");
            }
            return json;
        } catch (BadFileException malformed) {
            throw new BadValueException(
                    XmlErrors.CODE, XmlErrors.SQL_STATE, malformed.error().message());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
