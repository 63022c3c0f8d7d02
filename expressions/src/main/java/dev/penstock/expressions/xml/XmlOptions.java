package dev.penstock.expressions.xml;

/** The options that concern elements. */
public record XmlOptions(
        boolean stripOuter, boolean preserveSpace, boolean autoConvert, int maxRecordBytes, int maxNesting) {}
