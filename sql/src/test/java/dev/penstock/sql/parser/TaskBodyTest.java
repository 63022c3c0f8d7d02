package dev.penstock.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskBodyTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TASK k AS SELECT 1",
                "CREATE TASK k AS BEGIN SELECT 1; SELECT 2; END",
                "create or replace task k when cast(1 as boolean) as begin select case when a then 1 end; select a end; end",
                "ALTER TASK k MODIFY AS BEGIN BEGIN TRANSACTION; DELETE FROM t; COMMIT; END",
                "CREATE TASK k AS BEGIN BEGIN; DELETE FROM t; COMMIT; END",
                "CREATE TASK k AS BEGIN BEGIN SELECT 1; END; DELETE FROM t; END",
                "CREATE TASK k AS BEGIN IF (a) THEN BEGIN SELECT 1; END; END IF; DELETE FROM t; END",
                "CREATE TASK k AS DECLARE a INT; BEGIN DELETE FROM t; END",
                "CREATE TASK k AS EXECUTE IMMEDIATE $$ BEGIN SELECT 1; END; $$",
                "CREATE TASK k AS SELECT 1 AS begin",
                "CREATE TASK k AS DELETE FROM t AS begin",
                "CREATE TABLE task AS SELECT 1 AS begin",
                "CREATE TASK k AS BEGIN END",
                "BEGIN"
            })
    void aScriptIsSplitAroundThisStatement(String statement) {
        assertThat(SqlParser.split("SELECT 0; " + statement + "; " + statement + ";SELECT 9"))
                .map(StatementSource::text)
                .containsExactly("SELECT 0", statement, statement, "SELECT 9");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN DELETE FROM t; SELECT 1; END;",
                "BEGIN BEGIN TRANSACTION; DELETE FROM t; SELECT 1; COMMIT; END",
                "EXECUTE IMMEDIATE $$ BEGIN DELETE FROM t; SELECT 1; END; $$",
                "execute immediate 'begin delete from t; select 1; end'"
            })
    void aBodyIsItsPlainStatements(String body) {
        assertThat(TaskBodyParser.parse(body))
                .map(step -> step.statement().getClass().getSimpleName())
                .containsExactly("Delete", "Select");
    }
}
