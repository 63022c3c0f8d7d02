package dev.penstock.expressions.tree;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Searches typed trees. A node that is shared is visited once. */
public final class Terms {
    private Terms() {}

    /** The outermost nodes that match, from left to right. The search does not go below a match. */
    public static List<Term> outermost(List<Term> roots, Predicate<Term> matches) {
        List<Term> found = new ArrayList<>();
        Set<Term> visited = new HashSet<>();
        roots.forEach(root -> collect(root, matches, visited, found));
        return found;
    }

    public static boolean anyMatch(List<Term> roots, Predicate<Term> matches) {
        return !outermost(roots, matches).isEmpty();
    }

    private static void collect(Term term, Predicate<Term> matches, Set<Term> visited, List<Term> found) {
        if (!visited.add(term)) {
            return;
        }
        if (matches.test(term)) {
            found.add(term);
            return;
        }
        for (Term argument : term.arguments()) {
            collect(argument, matches, visited, found);
        }
    }
}
