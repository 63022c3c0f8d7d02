/**
 * How the command-line client runs statements: on a daemon over HTTP, or in process on a data folder. Start with {@link
 * SqlConnection}.
 */
package dev.penstock.cli.connections;
