package dev.penstock.expressions.functions;

import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;

/** Functions that describe the session. They are evaluated at bind time, and only queries have them. */
final class SessionFunctions {
    private SessionFunctions() {}

    static void addTo(FunctionRegistry registry) {
        for (SessionFact fact : SessionFact.values()) {
            registry.define(
                    "CURRENT_" + fact, 0, 0, call -> Term.text(session(call).current(fact)));
        }
        registry.define(
                "LAST_QUERY_ID",
                0,
                1,
                call -> Term.text(
                        session(call).lastQueryId(call.literalNumberOr(0, -Integer.MAX_VALUE, Integer.MAX_VALUE, -1))));
        registry.define(
                "SYSTEM$PIPE_STATUS", 1, 1, call -> Term.text(session(call).pipeStatus(call.literalText(0))));
        registry.define(
                "GET_DDL",
                2,
                3,
                call -> Term.text(session(call)
                        .ddl(call.literalText(0), call.literalText(1), call.size() > 2 && literalFlag(call, 2))));
        registry.define(
                "SYSTEM$STREAM_HAS_DATA", 1, 1, call -> Term.bool(session(call).streamHasData(call.literalText(0))));
    }

    private static QuerySession session(Arguments call) {
        QuerySession session = call.context().session();
        if (session == null) {
            throw SqlException.invalid(call.function()
                    + " works only in a query, because a load may have no session. Use INSERT with a query.");
        }
        return session;
    }

    private static boolean literalFlag(Arguments call, int index) {
        if (call.get(index).literal() instanceof Boolean flag) {
            return flag;
        }
        throw SqlException.invalid("Its last argument must be TRUE or FALSE.");
    }
}
