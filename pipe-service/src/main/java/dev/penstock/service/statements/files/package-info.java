/** Executes LIST and REMOVE on staged files. Start with {@code FileStatements}. */
package dev.penstock.service.statements.files;
