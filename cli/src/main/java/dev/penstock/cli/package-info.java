/**
 * The {@code penstock} command: one class for each subcommand, the SQL shell, and the output formats. Start with {@link
 * Main}.
 */
package dev.penstock.cli;
