/**
 * Line editing for the interactive shell, on JLine: multi-line statements, history and Tab completion. Start with
 * {@link LineEditor}.
 */
package dev.penstock.cli.editing;
