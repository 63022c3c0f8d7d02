package dev.penstock.expressions.xml;

/** The options and limits for converting XML elements to JSON. */
public record XmlOptions(
        boolean stripOuter, boolean preserveSpace, boolean autoConvert, int maxRecordBytes, int maxNesting) {}
