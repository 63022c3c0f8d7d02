package dev.penstock.expressions.kernels;

import java.util.List;

/** A function's implementation in Java. It is shared among threads, and makes an {@link Operation} for each. */
@FunctionalInterface
public interface Kernel {
    Operation newOperation(List<Operation> arguments);
}
