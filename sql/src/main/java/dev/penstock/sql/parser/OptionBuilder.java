package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.KeywordValueContext;
import dev.penstock.sql.grammar.StatementParser.ListValueContext;
import dev.penstock.sql.grammar.StatementParser.NameValueContext;
import dev.penstock.sql.grammar.StatementParser.NestedValueContext;
import dev.penstock.sql.grammar.StatementParser.NumeralValueContext;
import dev.penstock.sql.grammar.StatementParser.OptionContext;
import dev.penstock.sql.grammar.StatementParser.PairsValueContext;
import dev.penstock.sql.grammar.StatementParser.PercentValueContext;
import dev.penstock.sql.grammar.StatementParser.StageOptionsContext;
import dev.penstock.sql.grammar.StatementParser.StringContext;
import dev.penstock.sql.grammar.StatementParser.TextValueContext;
import dev.penstock.sql.grammar.StatementParserBaseVisitor;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds {@code NAME = value} options from their parse trees. */
final class OptionBuilder extends StatementParserBaseVisitor<OptionValue> {
    private OptionBuilder() {}

    static List<Option> options(List<OptionContext> contexts) {
        OptionBuilder values = new OptionBuilder();
        return contexts.stream()
                .map(option -> new Option(
                        Terminals.identifier(option.identifier()),
                        option.optionValue().accept(values),
                        Terminals.position(option)))
                .toList();
    }

    static List<Option> options(@Nullable StageOptionsContext context) {
        return context == null
                ? List.of()
                : context.stageOption().stream()
                        .map(option -> new Option(
                                Terminals.identifier(option.identifier()),
                                option.optionValue().accept(new OptionBuilder()),
                                Terminals.position(option)))
                        .toList();
    }

    /** The option that stands for a keyword, such as PAUSE or SECURE. */
    static Option flag(String name, boolean value, Position position) {
        return new Option(name, new OptionValue.Word(new Name(List.of(value ? "TRUE" : "FALSE"), position)), position);
    }

    @Override
    public OptionValue visitPercentValue(PercentValueContext context) {
        return new OptionValue.Text(Terminals.upperCase(context.getStart()) + "%");
    }

    @Override
    public OptionValue visitTextValue(TextValueContext context) {
        return new OptionValue.Text(Terminals.string(context.string()));
    }

    @Override
    public OptionValue visitNameValue(NameValueContext context) {
        if (context.name().identifier().size() == 1 && context.getStart().getType() == SqlLexer.QUOTED_WORD) {
            return new OptionValue.Text(Terminals.unquote(context.getStart()));
        }
        return new OptionValue.Word(Terminals.name(context.name()));
    }

    @Override
    public OptionValue visitKeywordValue(KeywordValueContext context) {
        return new OptionValue.Word(
                new Name(List.of(Terminals.upperCase(context.getStart())), Terminals.position(context)));
    }

    @Override
    public OptionValue visitNumeralValue(NumeralValueContext context) {
        return new OptionValue.NumberValue(context.getText());
    }

    @Override
    public OptionValue visitListValue(ListValueContext context) {
        return new OptionValue.Values(
                context.optionValue().stream().map(this::visit).toList());
    }

    /** Builds a list of {@code 'name' = 'value'} pairs, such as HTTP headers. */
    @Override
    public OptionValue visitPairsValue(PairsValueContext context) {
        List<StringContext> strings = context.string();
        List<Option> pairs = new ArrayList<>();
        for (int i = 0; i < strings.size(); i += 2) {
            pairs.add(new Option(
                    Terminals.string(strings.get(i)),
                    new OptionValue.Text(Terminals.string(strings.get(i + 1))),
                    Terminals.position(strings.get(i))));
        }
        return new OptionValue.Nested(pairs);
    }

    @Override
    public OptionValue visitNestedValue(NestedValueContext context) {
        return new OptionValue.Nested(options(context.option()));
    }
}
