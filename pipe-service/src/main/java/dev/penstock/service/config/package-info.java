/**
 * Reads the YAML config, reports all of its errors with their lines, and applies its setup and pipes to the catalog
 * through the ordinary executors. Start with {@code ConfigFile}, and then {@code ConfigApplier}.
 */
package dev.penstock.service.config;
