/**
 * Wires the daemon together, starts and stops it, and reloads its config when the files change. Start with {@code
 * Daemon}.
 */
package dev.penstock.service.daemon;
