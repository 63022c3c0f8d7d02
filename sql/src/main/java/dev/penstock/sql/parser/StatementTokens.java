package dev.penstock.sql.parser;

import dev.penstock.sql.tree.Position;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** The tokens of one statement, the last of which is always an end-of-input token. */
record StatementTokens(List<Token> tokens) {
    boolean isEmpty() {
        return tokens.size() == 1;
    }

    Position position() {
        return Terminals.position(tokens.get(0));
    }

    String text() {
        return Terminals.source(tokens.get(0), tokens.get(tokens.size() - 2));
    }
}
