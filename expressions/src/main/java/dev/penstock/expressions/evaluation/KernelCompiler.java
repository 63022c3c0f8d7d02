package dev.penstock.expressions.evaluation;

import dev.penstock.expressions.kernels.Batch;
import dev.penstock.expressions.kernels.ConstantOperation;
import dev.penstock.expressions.kernels.Operation;
import dev.penstock.expressions.kernels.SharedOperation;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The back end that evaluates a typed tree in Java, by connecting the kernels of its calls. */
public final class KernelCompiler {
    private final Map<Term, Integer> uses = new HashMap<>();
    private final Map<Term, Operation> operations = new HashMap<>();

    private KernelCompiler() {}

    /** Compiles a tree for one thread. Each {@link Term.Input} reads the batch's column at its slot. */
    public static Operation compile(Term root) {
        return compile(root, List.of());
    }

    /** Compiles the top of a tree. The batch's columns hold the values of the {@code parameters}, in that order. */
    public static Operation compile(Term root, List<Term> parameters) {
        KernelCompiler compiler = new KernelCompiler();
        for (int slot = 0; slot < parameters.size(); slot++) {
            compiler.operations.put(parameters.get(slot), input(slot));
        }
        compiler.countUses(root);
        return compiler.operation(root);
    }

    /** Evaluates a tree that has no inputs, and returns a column with its one value. */
    public static Column evaluateConstant(Term term) {
        Batch batch = new Batch(List.of(), 1);
        Column value = compile(term).evaluate(batch, new BitSet());
        batch.report((row, error) -> {
            throw new SqlException(error.code(), error.sqlState(), String.valueOf(error.getMessage()), null);
        });
        return value;
    }

    private void countUses(Term term) {
        if (uses.merge(term, 1, Integer::sum) == 1 && !operations.containsKey(term)) {
            for (Term argument : term.arguments()) {
                countUses(argument);
            }
        }
    }

    private Operation operation(Term term) {
        Operation operation = operations.get(term);
        if (operation == null) {
            operation = newOperation(term);
            if (uses.getOrDefault(term, 0) > 1 && (term instanceof Call || term instanceof Term.Let)) {
                operation = new SharedOperation(term.type(), operation);
            }
            operations.put(term, operation);
        }
        return operation;
    }

    private Operation newOperation(Term term) {
        if (term instanceof Term.Literal literal) {
            return new ConstantOperation(literal.type(), literal.value());
        }
        if (term instanceof Term.Input input) {
            return input(input.slot());
        }
        List<Operation> arguments = new ArrayList<>();
        for (Term argument : term.arguments()) {
            arguments.add(operation(argument));
        }
        if (term instanceof Call call) {
            return call.kernel().newOperation(arguments);
        }
        if (term instanceof Term.Let) {
            return (batch, skipped) -> {
                arguments.get(0).evaluate(batch, skipped);
                return arguments.get(1).evaluate(batch, skipped);
            };
        }
        throw new IllegalArgumentException("Only DuckDB evaluates aggregates and subqueries.");
    }

    private static Operation input(int slot) {
        return (batch, skipped) -> batch.input(slot);
    }
}
