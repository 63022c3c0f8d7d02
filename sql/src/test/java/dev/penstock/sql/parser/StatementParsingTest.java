package dev.penstock.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.OptionValue.Nested;
import dev.penstock.sql.tree.OptionValue.NumberValue;
import dev.penstock.sql.tree.OptionValue.Text;
import dev.penstock.sql.tree.OptionValue.Values;
import dev.penstock.sql.tree.OptionValue.Word;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.Statement.Use;
import dev.penstock.sql.tree.TypeName;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParsingTest {
    private static final Position ANYWHERE = new Position(1, 1);

    @Test
    void createStatementsKeepTheirModeNameAndOptions() {
        assertThat(SqlParser.parse("create database d"))
                .isEqualTo(
                        new Statement.CreateDatabase(CreateMode.CREATE, Persistence.PERMANENT, name("D"), List.of()));
        assertThat(SqlParser.parse("create schema if not exists d.\"s\";"))
                .isEqualTo(new Statement.CreateSchema(
                        CreateMode.IF_NOT_EXISTS, Persistence.PERMANENT, name("D", "s"), List.of()));
        assertThat(SqlParser.parse("create or replace stage stage url = 's3://b/'"))
                .isEqualTo(new Statement.CreateStage(
                        CreateMode.OR_REPLACE,
                        Persistence.PERMANENT,
                        name("STAGE"),
                        List.of(option("URL", new Text("s3://b/")))));
        assertThat(SqlParser.parse("create file format format type = csv"))
                .isEqualTo(new Statement.CreateFileFormat(
                        CreateMode.CREATE,
                        Persistence.PERMANENT,
                        name("FORMAT"),
                        List.of(option("TYPE", new Word(name("CSV"))))));
    }

    @Test
    void columnsHaveTypesOfSeveralWordsAndArguments() {
        var table = (Statement.CreateTable)
                SqlParser.parse(
                        "create table t (a number(10, 2) not null, b double precision null, c timestamp(9) with local time zone)");
        assertThat(table.columns())
                .extracting(ColumnDefinition::type)
                .containsExactly(
                        new TypeName("NUMBER", List.of(10, 2), ANYWHERE),
                        new TypeName("DOUBLE PRECISION", List.of(), ANYWHERE),
                        new TypeName("TIMESTAMP WITH LOCAL TIME ZONE", List.of(9), ANYWHERE));
        assertThat(table.columns()).extracting(ColumnDefinition::nullable).containsExactly(false, true, true);
    }

    @Test
    void everyKeywordThatIsNotReservedCanNameAColumn() {
        Stream<String> keywords =
                IntStream.range(SqlLexer.CLOCK + 1, SqlLexer.DATED_TYPE).mapToObj(SqlLexer.VOCABULARY::getSymbolicName);
        Stream.concat(
                        keywords,
                        Stream.of("DATE", "TIMESTAMP", "YEAR", "TEXT", "NAME", "STATUS", "TYPE", "VALUE", "KEY"))
                .forEach(word -> {
                    var table = (Statement.CreateTable) SqlParser.parse("create table t (" + word + " int)");
                    assertThat(table.columns().get(0).name()).isEqualTo(word);
                    var select = (Statement.Select)
                            SqlParser.parse("select # from t where # = 1 order by #".replace("#", word));
                    assertThat(select.query().orderBy().get(0).expression()).isInstanceOf(Expression.Column.class);
                });
    }

    @Test
    void optionsTakeEveryFormOfValue() {
        assertThat(SqlParser.parseOptions(
                        "a = \"x\"\"y\", b = true c = -1 d = () e = ('', 2) f = (g = db.\"s\".f, h = $$\\n$$)"))
                .containsExactly(
                        option("A", new Text("x\"y")),
                        option("B", new Word(name("TRUE"))),
                        option("C", new NumberValue("-1")),
                        option("D", new Values(List.of())),
                        option("E", new Values(List.of(new Text(""), new NumberValue("2")))),
                        option(
                                "F",
                                new Nested(List.of(
                                        option("G", new Word(name("DB", "s", "F"))), option("H", new Text("\\n"))))));
    }

    @Test
    void stringsFollowSnowflakesEscapes() {
        assertThat(SqlParser.parseOptions("a = 'it''s \\' \\\\ \\t \\0 \\101 \\x41 \\u00e9 \\. \\N $1'"))
                .containsExactly(option("A", new Text("it's ' \\ \t \0 A A é . N $1")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            @s                   | S      | ``
            @s/                  | S      | ``
            @d.p.s/a//b--c/x=1/  | D.P.S  | a//b--c/x=1/
            @"a/b c"/Path        | a/b c  | Path
            '@s/with space'      | S      | with space
            """)
    void stagePathsSplitAtTheFirstSlash(String source, String stage, String path) {
        var copy = (Statement.Copy) SqlParser.parse("copy into t (a, b) from " + source + " force = true");
        assertThat(((StagePath.Named) copy.source()).stage()).hasToString(stage);
        assertThat(copy.source().path()).isEqualTo(path);
        assertThat(copy.columns()).containsExactly("A", "B");
        assertThat(copy.options()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "(%s)"})
    void aPipeKeepsTheSourceOfItsCopy(String form) {
        String copy = "copy into t /* 😀 */ from @s/p";
        var pipe =
                (Statement.CreatePipe) SqlParser.parse("create pipe p auto_ingest = true as " + form.formatted(copy));
        assertThat(pipe.copyText()).isEqualTo(copy);
        assertThat(pipe.copy()).isEqualTo(SqlParser.parse(copy));
    }

    @Test
    void useTellsDatabasesFromSchemas() {
        assertThat(SqlParser.parse("use a")).isEqualTo(new Use(Use.Kind.DATABASE, name("A")));
        assertThat(SqlParser.parse("use a.b")).isEqualTo(new Use(Use.Kind.SCHEMA, name("A", "B")));
        assertThat(SqlParser.parse("use schema b")).isEqualTo(new Use(Use.Kind.SCHEMA, name("B")));
    }

    @Test
    void showStatementsKeepTheirFilters() {
        assertThat(SqlParser.parse("show loads"))
                .isEqualTo(new Statement.ShowLoads(null, null, null, List.of(), false, null, null));
        assertThat(SqlParser.parse("show loads like '%a%' in table t status = held"))
                .isEqualTo(new Statement.ShowLoads("%a%", name("T"), null, List.of("HELD"), false, null, null));
        assertThat(SqlParser.parse("show loads in pipe p status = (queued, loading) current load_id = 7 limit 5"))
                .isEqualTo(new Statement.ShowLoads(null, null, name("P"), List.of("QUEUED", "LOADING"), true, 7L, 5L));
        assertThat(SqlParser.parse("show segments in table t")).isEqualTo(new Statement.ShowSegments(name("T")));
    }

    @Test
    void scriptsSplitOnlyAtSemicolonsOutsideStringsAndComments() {
        List<StatementSource> script = SqlParser.split("-- a;\nselect ';' ;; // b;\n /* c; */ use d; -- e");
        assertThat(script).extracting(StatementSource::text).containsExactly("select ';'", "use d");
        assertThat(script).extracting(StatementSource::start).containsExactly(new Position(2, 1), new Position(3, 11));
        assertThat(SqlParser.split(" -- nothing")).isEmpty();
    }

    @Test
    void printingAStatementShowsNoSecret() {
        StatementSource source = SqlParser.split("create pipe p as copy into t from @s credentials = (key = 'hunter2')")
                .get(0);
        assertThat(source + " " + SqlParser.parse(source.text())).doesNotContain("hunter2");
    }

    private static Name name(String... parts) {
        return new Name(List.of(parts), ANYWHERE);
    }

    private static Option option(String name, OptionValue value) {
        return new Option(name, value, ANYWHERE);
    }
}
