/**
 * Parses SQL text into the syntax tree of {@code dev.penstock.sql.tree}. ANTLR makes a parse tree, and the {@code
 * *Builder} classes convert it. Start with {@link SqlParser}.
 */
package dev.penstock.sql.parser;
