/**
 * Converts XML elements to Snowflake's JSON form, for both XML files and PARSE_XML. Start with {@link ElementReader}.
 */
package dev.penstock.expressions.xml;
