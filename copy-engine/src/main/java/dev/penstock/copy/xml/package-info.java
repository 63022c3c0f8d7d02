/** Reads XML files, by converting each element to a line of JSON for the JSON reader. Start with {@link XmlFormat}. */
package dev.penstock.copy.xml;
