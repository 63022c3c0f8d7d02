package dev.penstock.sql.parser;

import dev.penstock.sql.tree.SqlException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;

/** The bounds on a statement, which keep parsing quick and every walk over its tree within the stack. */
final class Limits {
    static final int DEPTH = 200;
    private static final int STATEMENT_BYTES = 1 << 20;
    private static final int IDENTIFIER_CHARACTERS = 255;
    private static final int COLUMN_NUMBER = 10_000;

    /** The tokens and the parse tree take about this much of the heap for each token, of which they may have a third. */
    private static final int HEAP_BYTES_PER_TOKEN = 256;

    private static final long MAX_TOKENS = Runtime.getRuntime().maxMemory() / 3 / HEAP_BYTES_PER_TOKEN;
    private static final int LONG_TEXT_CHARACTERS = 50_000;
    private static final Semaphore LONG_TEXTS = new Semaphore(1, true);

    private Limits() {}

    /** Parses one long text at a time, since several at once could fill the heap. */
    static <T> T inTurnIfLong(String text, Supplier<T> parse) {
        if (text.length() < LONG_TEXT_CHARACTERS) {
            return parse.get();
        }
        try {
            LONG_TEXTS.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The wait to parse a long statement was interrupted.");
        }
        try {
            return parse.get();
        } finally {
            LONG_TEXTS.release();
        }
    }

    static void checkTokens(int count, Token first) {
        if (count > MAX_TOKENS) {
            throw SqlException.invalid(
                    "The statement has more than the " + MAX_TOKENS + " words and symbols that fit in memory."
                            + " Split it, load the data from a file, or raise the setting memory.",
                    Terminals.position(first));
        }
    }

    static void checkSize(int bytes, Token first) {
        if (bytes > STATEMENT_BYTES) {
            throw SqlException.invalid(
                    "The statement is longer than the limit of 1 MiB. Split it, or load the data from a file.",
                    Terminals.position(first));
        }
    }

    static void checkDepth(int depth, Token token) {
        if (depth > DEPTH) {
            throw tooDeep(token);
        }
    }

    static SqlException tooDeep(Token token) {
        return SqlException.invalid(
                "The statement is nested deeper than the limit of " + DEPTH + " levels.", Terminals.position(token));
    }

    static void checkColumnNumber(int number, Token token) {
        if (number < 1 || number > COLUMN_NUMBER) {
            throw SqlException.invalid(
                    "Columns are numbered from $1 to $" + COLUMN_NUMBER + ".", Terminals.position(token));
        }
    }

    static void checkIdentifier(String identifier, Token token) {
        if (identifier.isEmpty()) {
            throw SqlException.invalid(
                    "A name cannot be empty. Strings go in single quotes.", Terminals.position(token));
        }
        if (identifier.codePointCount(0, identifier.length()) > IDENTIFIER_CHARACTERS) {
            throw SqlException.invalid(
                    "The name is longer than the limit of " + IDENTIFIER_CHARACTERS + " characters.",
                    Terminals.position(token));
        }
    }
}
