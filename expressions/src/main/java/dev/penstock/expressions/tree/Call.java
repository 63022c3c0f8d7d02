package dev.penstock.expressions.tree;

import dev.penstock.expressions.kernels.Kernel;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function, operator or cast applied to arguments of settled types. It always has a Java kernel, and may have
 * DuckDB SQL that gives the same results. It is a class and not a record so that calls compare by identity.
 */
public final class Call implements Term {
    /** Stands in a template for a call of the Java kernel on the same arguments. */
    public static final String KERNEL = "{kernel}";

    /** Keeps every recursive walk of the tree within a thread's stack. */
    private static final int MAX_DEPTH = 1500;

    private enum Behavior {
        NEVER_FAILS,
        MAY_FAIL,
        VOLATILE
    }

    private final ColumnType type;

    private final List<Term> arguments;
    private final Kernel kernel;
    private final @Nullable String sql;
    private final Behavior behavior;
    private final int depth;
    private final boolean constant;
    private final boolean canFail;

    /** A call that has no SQL.  */
    public Call(ColumnType type, List<Term> arguments, Kernel kernel) {
        this(type, List.copyOf(arguments), kernel, null, Behavior.MAY_FAIL);
    }

    private Call(ColumnType type, List<Term> arguments, Kernel kernel, @Nullable String sql, Behavior behavior) {
        this.type = type;

        this.arguments = arguments;
        this.kernel = kernel;
        this.sql = sql;
        this.behavior = behavior;
        this.depth = 1 + arguments.stream().mapToInt(Call::depthOf).max().orElse(0);
        this.constant = behavior != Behavior.VOLATILE && arguments.stream().allMatch(Term::isConstant);
        this.canFail = behavior == Behavior.MAY_FAIL || arguments.stream().anyMatch(Term::canFail);
        if (depth > MAX_DEPTH) {
            throw tooComplex();
        }
    }

    public static SqlException tooComplex() {
        return SqlException.invalid("The query is too complex. Move some of its nested expressions into a subquery.");
    }

    private static int depthOf(Term term) {
        if (term instanceof Let let) {
            return 1 + depthOf(let.body());
        }
        return term instanceof Call call ? call.depth : 0;
    }

    /** This call with a template for DuckDB, or with none if it is null. See {@link #sql}. */
    public Call withSql(@Nullable String template) {
        return new Call(type, arguments, kernel, template, behavior);
    }

    /** This call, marked as raising no error of its own. AND and OR have cheaper SQL for such operands. */
    public Call neverFailing() {
        return new Call(type, arguments, kernel, sql, Behavior.NEVER_FAILS);
    }

    public Call asVolatile() {
        return new Call(type, arguments, kernel, sql, Behavior.VOLATILE);
    }

    public Kernel kernel() {
        return kernel;
    }

    /**
     * DuckDB's SQL for this call, or null if queries run the kernel. In it <code>{0}</code>, <code>{1}</code> and so on
     * stand for the arguments, and {@link #KERNEL} for the kernel. An argument that the template repeats is computed
     * once for every row. The template never holds a user's text.
     */
    public @Nullable String sql() {
        return sql;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public List<Term> arguments() {
        return arguments;
    }

    @Override
    public boolean isVolatile() {
        return behavior == Behavior.VOLATILE;
    }

    @Override
    public boolean isConstant() {
        return constant;
    }

    @Override
    public boolean canFail() {
        return canFail;
    }
}
