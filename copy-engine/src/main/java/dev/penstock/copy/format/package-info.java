/**
 * The interfaces that every file format implements. A {@link Format} opens a file as {@link SliceReader}; each {@link Slice}
 * is parsed on any thread into {@link Records}, a window at a time. Start with {@link Format}.
 */
package dev.penstock.copy.format;
