/**
 * The shell's SnowSQL-compatible script features: {@code !} commands, options and {@code &} variables. Start with
 * {@link ScriptSplitter}.
 */
package dev.penstock.cli.scripts;
