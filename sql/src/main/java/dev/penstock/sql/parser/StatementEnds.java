package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/**
 * Finds the semicolons that end a script's statements. One inside a task's body of {@code BEGIN ... END} does not. Nor
 * does one in a nested block or after DECLARE, so that no part of a body that is refused runs as a statement of its own.
 */
public final class StatementEnds {
    /** How far into a statement the word TASK may be, as in CREATE OR REPLACE TASK. */
    private static final int TASK_WITHIN_TOKENS = 4;

    /** The words that a block may follow, as it may a semicolon. */
    private static final Set<String> BEFORE_BLOCK = Set.of(";", "BEGIN", "THEN", "ELSE", "DO", "LOOP", "REPEAT");

    /** What follows a BEGIN that starts a transaction, and not a block. */
    private static final Set<String> AFTER_BEGIN_TRANSACTION = Set.of(";", "TRANSACTION", "WORK", "NAME");

    private int tokens;
    private boolean mayDefineTask;
    private boolean awaitsBody;
    private boolean declaring;
    private int openBlocks;
    private int openBrackets;
    private String previous = "";
    private String beforePrevious = "";

    /** Takes a script's next token, and returns whether it ends a statement. */
    public boolean isEnd(Token token) {
        int type = token.getType();
        if (tokens == 0) {
            mayDefineTask = type == SqlLexer.CREATE || type == SqlLexer.ALTER;
        }
        if (tokens++ < TASK_WITHIN_TOKENS && mayDefineTask) {
            // After these words, TASK is the kind of object, and cannot be the name of a table.
            awaitsBody |= type == SqlLexer.TASK
                    && Set.of("CREATE", "REPLACE", "ALTER").contains(previous);
        } else if (!awaitsBody && !isInBody()) {
            return type == SqlLexer.SEMICOLON && reset();
        }
        String word = Terminals.upperCase(token);
        follow(word);
        beforePrevious = previous;
        previous = word;
        return type == SqlLexer.SEMICOLON && !isInBody() && reset();
    }

    private boolean isInBody() {
        return declaring || openBlocks > 0;
    }

    private void follow(String word) {
        if (awaitsBody) {
            declaring = previous.equals("AS") && word.equals("DECLARE");
            openBlocks = previous.equals("AS") && word.equals("BEGIN") ? 1 : 0;
            awaitsBody = !previous.equals("AS") || openBrackets > 0;
            openBrackets += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
        } else if (previous.equals("BEGIN")
                && BEFORE_BLOCK.contains(beforePrevious)
                && !AFTER_BEGIN_TRANSACTION.contains(word)) {
            declaring = false;
            openBlocks++;
        } else if (word.equals(";")
                && previous.equals("END")
                && (beforePrevious.equals(";") || beforePrevious.equals("BEGIN"))) {
            openBlocks--;
        }
    }

    private boolean reset() {
        tokens = 0;
        awaitsBody = false;
        openBrackets = 0;
        openBlocks = 0;
        previous = "";
        beforePrevious = "";
        return true;
    }
}
