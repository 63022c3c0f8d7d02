/**
 * Decides whether a file needs loading ({@link FileRecords}), and commits what became of each file ({@link
 * LoadRecorder}).
 */
package dev.penstock.store.files;
