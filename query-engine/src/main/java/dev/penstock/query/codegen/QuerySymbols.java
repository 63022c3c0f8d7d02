package dev.penstock.query.codegen;

import static dev.penstock.expressions.types.TypeRules.UNTYPED;

import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The column names and kernel calls that the SQL of one query refers to. */
public final class QuerySymbols {
    private static final long MAX_WRITTEN_CHARACTERS = 128 << 20;
    private static final AtomicLong KERNEL_IDS = new AtomicLong();

    private record KernelKey(Term root, List<Term> parameters) {}

    /** By slot: the name that the user knows each column by, or an empty string. */
    private final List<String> columnNames = new ArrayList<>();

    private final Map<KernelKey, KernelCall> kernels = new HashMap<>();
    private long writtenCharacters;
    private int volatileCalls;

    /** A column whose name in SQL nothing else in the query has. */
    public Term.Input newColumn(String name, ColumnType type) {
        columnNames.add(name);
        return new Term.Input(type, columnNames.size() - 1);
    }

    /** A quoted name that nothing else in the query has. */
    public String uniqueName(String stem) {
        return sqlName(newColumn(stem, UNTYPED));
    }

    /**
     * DuckDB ignores case and has scoping rules of its own, so it is given only unique names. The user's name is
     * part of each for the sake of DuckDB's error messages.
     */
    public String sqlName(Term.Input column) {
        return DuckDbSql.name(userName(column) + "#" + column.slot());
    }

    public String userName(Term.Input column) {
        return columnNames.get(column.slot());
    }

    public List<KernelCall> kernels() {
        return List.copyOf(kernels.values());
    }

    /** How many volatile calls have been written so far. */
    public int volatileCalls() {
        return volatileCalls;
    }

    /** Equal calls get one id, so that their SQL is equal and DuckDB computes them once. */
    KernelCall kernel(Term root, List<Term> parameters, boolean isVolatile) {
        volatileCalls += isVolatile ? 1 : 0;
        return kernels.computeIfAbsent(
                new KernelKey(root, parameters), key -> new KernelCall(KERNEL_IDS.incrementAndGet(), root, parameters));
    }

    /** Counts SQL towards the bound on the work of translating one query. */
    void charge(int characters) {
        DuckDbSql.checkSize(characters);
        writtenCharacters += characters;
        if (writtenCharacters > MAX_WRITTEN_CHARACTERS) {
            throw Call.tooComplex();
        }
    }
}
