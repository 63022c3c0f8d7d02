package dev.penstock.copy.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.plan.ColumnSource;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.Metadata;
import dev.penstock.expressions.assignment.Evaluator;
import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.convert.Converters;
import dev.penstock.expressions.convert.DecimalMarkConverter;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.DayOrder;
import dev.penstock.expressions.text.DecimalMark;
import dev.penstock.expressions.text.EpochRule;
import dev.penstock.expressions.text.NumberStyle;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** Creates, for each kind of {@link ColumnSource}, the filler that appends a window of records to a column. */
final class Fillers {
    /** Appends one value per record of the window. */
    interface Filler {
        void fill(Column target);
    }

    private final CopyPlan plan;
    private final RecordWindow window;
    private final AutoIncrementSource numbering;

    Fillers(CopyPlan plan, RecordWindow window, AutoIncrementSource numbering) {
        this.plan = plan;
        this.window = window;
        this.numbering = numbering;
    }

    Filler of(ColumnSource source) {
        if (source instanceof ColumnSource.Field field) {
            return converting(field);
        }
        if (source instanceof ColumnSource.FieldOrDefault either) {
            return new DefaultFiller(
                    window,
                    either,
                    plan.shape().fields().get(either.field().index()).type(),
                    converting(either.field()),
                    numbering);
        }
        if (source instanceof ColumnSource.Computed computed) {
            return computing(computed);
        }
        if (source instanceof ColumnSource.OfFile ofFile) {
            return target -> fillMetadata(ofFile.metadata(), target);
        }
        if (source instanceof ColumnSource.Numbered numbered) {
            return target -> numbering.append(
                    numbered.column(),
                    window.size(),
                    (FixedColumn) target,
                    (row, error) -> window.rejections.reject(row, 0, error));
        }
        return target -> target.appendNulls(window.size());
    }

    /** The field whose position is reported for an error in this source. */
    static int positionOf(ColumnSource source) {
        if (source instanceof ColumnSource.Computed computed) {
            return computed.operands().stream()
                    .mapToInt(operand -> positionOf(operand.source()))
                    .max()
                    .orElse(0);
        }
        if (source instanceof ColumnSource.FieldOrDefault either) {
            return either.field().index();
        }
        return source instanceof ColumnSource.Field field ? field.index() : 0;
    }

    private Filler converting(ColumnSource.Field source) {
        int field = source.index();
        Converter converter = converter(source);
        return target -> {
            if (!window.records().appendTyped(field, target, window.rejections)) {
                TextValues values = window.records().field(field);
                converter.append(
                        values,
                        target,
                        (row, error) -> window.rejections.reject(row, field, blameQuotes(error, values, row)));
            }
        };
    }

    /**
     * Adds advice about quoting to the error of a CSV value that still has its quotes, since they are the likely cause.
     */
    private BadValueException blameQuotes(BadValueException error, TextValues values, int row) {
        int start = values.start(row);
        int last = values.end(row) - 1;
        byte quote = values.bytes()[start];
        boolean enclosed = last > start && (quote == '\'' || quote == '"') && values.bytes()[last] == quote;
        return enclosed && plan.format().isDelimited()
                ? error.withAdvice(BadValueException.enclosureAdvice((char) quote))
                : error;
    }

    private Converter converter(ColumnSource.Field source) {
        int index = source.index();
        RecordShape.Field field = plan.shape().fields().get(index);
        ColumnType type = field.type();
        boolean asSnowflake = plan.settings().snowflakeDefaults();
        boolean whole = type instanceof ColumnType.Whole
                || (type instanceof ColumnType.Decimal decimal && decimal.scale() == 0);
        if (source.cast()
                || (asSnowflake && whole && plan.format().values().numbers().equals(NumberStyle.PLAIN))) {
            ZoneId zone = plan.settings().timeZone();
            if (field.isDated() && !asSnowflake) {
                return Converters.forDatedCast(
                        type, zone, () -> window.file().epochUnits().of(index).checkingCast());
            }
            return plan.format().isDelimited()
                    ? Converters.forTextCast(type, zone, DateTimeFormat.AUTO)
                    : Converters.forCast(type, zone);
        }
        Supplier<DayOrder> order = () ->
                asSnowflake ? DayOrder.MONTH_FIRST : window.file().dayOrders().of(index);
        Supplier<EpochRule> epochs = () -> asSnowflake
                ? EpochRule.BY_MAGNITUDE
                : window.file().epochUnits().of(index);
        ValueFormats formats = plan.format().values();
        if (field.isNumber() && plan.format().infersNumbers()) {
            return new DecimalMarkConverter(
                    style -> Converters.to(type, formats.withNumbers(style), order, false), numberEvidence(index));
        }
        return Converters.to(type, formats, order, epochs, plan.mapping().truncateText());
    }

    private DecimalMarkConverter.Evidence numberEvidence(int field) {
        return new DecimalMarkConverter.Evidence() {
            @Override
            public boolean fileHasDecimalCommas() {
                return window.file().decimalMarks().hasCommas();
            }

            @Override
            public DecimalMark ofColumn() {
                return window.file().decimalMarks().of(field);
            }
        };
    }

    private Filler computing(ColumnSource.Computed source) {
        Evaluator evaluator = source.assignment().newEvaluator();
        List<Filler> operandFillers =
                source.operands().stream().map(operand -> of(operand.source())).toList();
        List<Column> operands = source.operands().stream()
                .map(operand -> scratch(operand.type()))
                .toList();
        int place = positionOf(source);
        return target -> {
            for (int i = 0; i < operands.size(); i++) {
                operands.get(i).truncate(0);
                operandFillers.get(i).fill(operands.get(i));
            }
            evaluator.append(
                    operands, window.size(), target, (row, error) -> window.rejections.reject(row, place, error));
        };
    }

    /** Creates a temporary column. It is not dictionary-encoded, which would not pay for one window of values. */
    static Column scratch(ColumnType type) {
        Column column = Column.of(type);
        if (column instanceof TextColumn text) {
            text.turnPlain();
        }
        return column;
    }

    private void fillMetadata(Metadata metadata, Column target) {
        FileFacts file = window.file();
        switch (metadata) {
            case FILENAME -> repeat(file.version().key(), (TextColumn) target);
            case FILE_CONTENT_KEY -> repeat(file.version().etag(), (TextColumn) target);
            case FILE_ROW_NUMBER -> count(window.rowsBefore + 1, 1, (FixedColumn) target);
            case FILE_LAST_MODIFIED -> count(file.version().modified().toEpochMilli() * 1000, 0, (FixedColumn) target);
            case START_SCAN_TIME -> count(file.scanStarted().toEpochMilli() * 1000, 0, (FixedColumn) target);
        }
    }

    private void repeat(String text, TextColumn target) {
        byte[] bytes = text.getBytes(UTF_8);
        for (int row = 0; row < window.size(); row++) {
            target.append(bytes, 0, bytes.length);
        }
    }

    private void count(long first, long step, FixedColumn target) {
        for (int row = 0; row < window.size(); row++) {
            target.appendLong(first + row * step);
        }
    }
}
