package dev.penstock.query.terms;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.penstock.expressions.functions.Kernels;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call of one of the kernels that COPY runs. It travels in the SQL as JSON, so that the function of DuckDB's which
 * runs it keeps nothing for a query. The query's id follows it, and then as text the operands that are not literals.
 *
 * @param target the type to convert to, if the function is CAST or TRY_CAST
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KernelCall(
        String function, List<Operand> operands, @Nullable ColumnType target) {
    /** The variable of a connection that holds its query's id. */
    public static final String QUERY_VARIABLE = "penstock_query";

    private static final ObjectMapper JSON = JsonMapper.builder().build();

    /** The type of a column, or a literal. Just one of the three is given. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Operand(
            @Nullable ColumnType type,
            @Nullable String text,
            @Nullable BigDecimal number) {
        private static Operand of(Term term) {
            return new Operand(
                    term.literal() == null && term.numeral() == null ? term.type() : null,
                    term.literal(),
                    term.numeral());
        }

        private Kernels.Argument argument() {
            if (type != null) {
                return new Kernels.Argument.Values(type);
            }
            return text != null
                    ? new Kernels.Argument.TextConstant(text)
                    : new Kernels.Argument.NumberConstant(Objects.requireNonNull(number));
        }
    }

    public static Term apply(String function, List<Term> arguments) {
        List<Term> columns = arguments.stream()
                .filter(term -> Operand.of(term).type() != null)
                .toList();
        return new KernelCall(function, arguments.stream().map(Operand::of).toList(), null).spell(columns);
    }

    static Term cast(String keyword, Term term, ColumnType target) {
        return new KernelCall(keyword, List.of(new Operand(term.type(), null, null)), target).spell(List.of(term));
    }

    /** Whether the function may give another value each time, even for the same arguments. */
    public static boolean isVolatile(String function) {
        return function.equals("RANDOM") || function.equals("UUID_STRING");
    }

    /** The function of DuckDB's that runs the kernels whose results cross in one way. */
    public static String runnerName(Transfer result, boolean isVolatile) {
        return (isVolatile ? "volatile_kernel_" : "kernel_") + result.name().toLowerCase(Locale.ROOT);
    }

    public static KernelCall parse(String json) {
        try {
            return JSON.readValue(json, KernelCall.class);
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public List<ColumnType> columnTypes() {
        return operands.stream().map(Operand::type).filter(Objects::nonNull).toList();
    }

    public Kernels.Bound bind(ZoneId zone) {
        return target == null
                ? Kernels.bind(
                        function, operands.stream().map(Operand::argument).toList(), zone)
                : Kernels.bindCast(columnTypes().get(0), target, function.equals("TRY_CAST"), zone);
    }

    private Term spell(List<Term> columns) {
        // The type of a result is the same in every zone.
        ColumnType type = bind(ZoneOffset.UTC).type();
        Transfer result = Transfer.of(type);
        List<String> arguments = new ArrayList<>(
                List.of(Term.text(toJson()).sql(), "coalesce(getvariable('" + QUERY_VARIABLE + "'), '')"));
        columns.forEach(column -> arguments.add(
                column.type() instanceof ColumnType.Binary ? "hex(" + column + ")" : column + "::VARCHAR"));
        return result.restore(
                Term.of(type, "%s(%s)", runnerName(result, isVolatile(function)), Term.join(", ", arguments)));
    }

    private String toJson() {
        try {
            return JSON.writeValueAsString(this);
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
