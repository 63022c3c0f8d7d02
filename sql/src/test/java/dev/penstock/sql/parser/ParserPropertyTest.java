package dev.penstock.sql.parser;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParserPropertyTest {
    private static final Position ANYWHERE = new Position(1, 1);
    private static final List<String> PIECES = List.of(
            "a", "B", "_", "1", "'", "\"", "\\", "\n", "\0", " ", ".", "$$", "--", "/*", ";", "é", "😀", "’", "SELECT",
            "TRUE", "x41", "@");
    private static final List<String> STATEMENTS = List.of(
            "create or replace table d . t ( a number ( 10 , 2 ) not null , b text ) comment = 'hunter2'",
            "create pipe p auto_ingest = true as ( copy into t ( a ) from @s/p file_format = ( null_if = ( 'hunter2' ) ) )",
            "with c ( a ) as ( select 1 union all select 2 ) select distinct c . * , - a :: int from c left join t using ( a ) limit 1",
            "select case when a between 1 and 2 then 'hunter2' end , sum ( b ) over ( order by a desc rows 1 preceding ) from t",
            "select a from ( values ( 1 ) ) v where a not in ( select 1 ) and b like 'hunter2' group by rollup ( a ) order by 1",
            "copy into t ( a ) from ( select t . $1 : a [ 0 ] :: int , { 'k' : [ 1 ] } from @~/p ( pattern => 'hunter2' ) t ) on_error = skip_file_5 %",
            "create temp table t ( a int identity ( 1 , 2 ) primary key , b text default 'hunter2' ) cluster by ( a ) as select * from u , lateral flatten ( input => v ) f",
            "put file://hunter2 s3://hunter2 overwrite = true");

    private final Random random = new Random(20240131);

    @Test
    void writtenOptionsAndNamesReadBackEqual() {
        for (int round = 0; round < 1_000; round++) {
            List<Option> options = options(2);
            assertThat(SqlParser.parseOptions(SqlText.options(options))).isEqualTo(options);
            String identifier = text();
            assertThat(SqlParser.parseName(SqlText.identifier(identifier)).parts())
                    .containsExactly(identifier);
        }
    }

    @Test
    void aDamagedStatementParsesOrIsRefusedWithAPositionAndNoSecret() {
        int refused = 0;
        for (int round = 0; round < 3_000; round++) {
            List<String> words = new ArrayList<>(List.of(pick(STATEMENTS).split(" ", -1)));
            int place = random.nextInt(words.size());
            switch (random.nextInt(3)) {
                case 0 -> words.remove(place);
                case 1 -> words.add(place, pick(words));
                default -> Collections.swap(words, place, random.nextInt(words.size()));
            }
            String statement = String.join(" ", words);
            try {
                SqlParser.parse(statement);
            } catch (SqlException error) {
                refused++;
                assertThat(error.position().column()).as(statement).isBetween(1, statement.length() + 1);
                assertThat(error.getMessage())
                        .as(statement)
                        .doesNotContain("hunter2")
                        .hasSizeLessThan(250);
            }
        }
        assertThat(refused).isBetween(2_000, 2_999);
    }

    private List<Option> options(int depth) {
        return Stream.generate(() -> new Option(text().toUpperCase(Locale.ROOT), value(depth), ANYWHERE))
                .limit(1 + random.nextInt(3))
                .toList();
    }

    private OptionValue value(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> new OptionValue.Text(text());
            case 1 -> new OptionValue.NumberValue(Integer.toString(random.nextInt()));
            case 2 -> new OptionValue.Word(new Name(List.of(pick(List.of("TRUE", "NONE", "FILE"))), ANYWHERE));
            case 3 -> new OptionValue.Word(new Name(List.of(text(), text()), ANYWHERE));
            case 4 ->
                new OptionValue.Values(Stream.generate(() -> value(depth - 1))
                        .limit(random.nextInt(3))
                        .toList());
            default -> new OptionValue.Nested(options(depth - 1));
        };
    }

    private String text() {
        return Stream.generate(() -> pick(PIECES)).limit(1 + random.nextInt(4)).collect(joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
