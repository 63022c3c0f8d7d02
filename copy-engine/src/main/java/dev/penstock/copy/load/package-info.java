/**
 * Loads a list of files into segments, in parallel. Start with {@link FileLoader}; small files go through {@link
 * SmallFiles} and the others through {@link LargeFile}.
 */
package dev.penstock.copy.load;
