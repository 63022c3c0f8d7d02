package dev.penstock.service.pipes.tasks;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Option;
import dev.penstock.store.definitions.Task;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a task, checked and typed.
 *
 * @param scheduleText the SCHEDULE as it was written
 * @param suspendAfterFailures 0 for never
 * @param maxRetries how often a run that failed is tried again
 * @param minTriggerInterval the least time between the end of a triggered run and the next
 * @param parameters the session parameters of its statements
 */
public record TaskOptions(
        @Nullable String scheduleText,
        @Nullable Schedule schedule,
        Duration timeout,
        int suspendAfterFailures,
        int maxRetries,
        Duration minTriggerInterval,
        @Nullable String warehouse,
        String comment,
        Map<String, String> parameters) {

    /** The options that size Snowflake's computers. They are accepted with a notice. */
    public static final List<String> WITHOUT_EFFECT = List.of(
            "WAREHOUSE",
            "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE",
            "SERVERLESS_TASK_MIN_STATEMENT_SIZE",
            "SERVERLESS_TASK_MAX_STATEMENT_SIZE",
            "TARGET_COMPLETION_INTERVAL");

    private static final String TIMEOUT = "USER_TASK_TIMEOUT_MS";
    private static final String SUSPEND_AFTER = "SUSPEND_TASK_AFTER_NUM_FAILURES";
    private static final String RETRIES = "TASK_AUTO_RETRY_ATTEMPTS";
    private static final String TRIGGER_INTERVAL = "USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS";
    private static final String OVERLAP = "ALLOW_OVERLAPPING_EXECUTION";
    private static final String OVERLAP_POLICY = "OVERLAP_POLICY";
    private static final List<String> HONOURED =
            List.of("SCHEDULE", "COMMENT", TIMEOUT, SUSPEND_AFTER, RETRIES, TRIGGER_INTERVAL, OVERLAP, OVERLAP_POLICY);

    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);
    private static final Duration MAX_TIMEOUT = Duration.ofDays(7);

    public static TaskOptions of(Task task) {
        return read(SqlParser.parseOptions(task.options()));
    }

    /** The names of the options that are not session parameters. */
    public static List<String> names() {
        return Stream.concat(HONOURED.stream(), WITHOUT_EFFECT.stream()).toList();
    }

    /** Reads a statement's options. Any that is not a task's own is taken for a session parameter, and is not checked. */
    public static TaskOptions read(List<Option> stated) {
        Options options = new Options(stated, "a task");
        refuseUnsupported(options);
        Map<String, String> parameters = new LinkedHashMap<>();
        stated.stream()
                .map(Option::name)
                .filter(name -> !names().contains(name))
                .forEach(name -> parameters.put(name, options.text(name).orElseThrow()));
        return new TaskOptions(
                options.text("SCHEDULE").orElse(null),
                options.parsed("SCHEDULE", Schedule::parse).orElse(null),
                timeout(options),
                options.count(SUSPEND_AFTER).orElse(0),
                options.count(RETRIES).orElse(Integer.MAX_VALUE),
                Duration.ofSeconds(options.count(TRIGGER_INTERVAL).orElse(0)),
                options.text("WAREHOUSE").orElse(null),
                options.text("COMMENT").orElse(""),
                parameters);
    }

    boolean suspendsAfter(int failures) {
        return suspendAfterFailures > 0 && failures >= suspendAfterFailures;
    }

    /** As in Snowflake, the lower of the task's timeout and the session's counts, and 0 stands for the longest. */
    private static Duration timeout(Options options) {
        return Stream.of(
                        options.count(TIMEOUT).map(Duration::ofMillis),
                        options.count("STATEMENT_TIMEOUT_IN_SECONDS").map(Duration::ofSeconds))
                .flatMap(Optional::stream)
                .map(limit -> limit.isZero() ? MAX_TIMEOUT : limit)
                .min(Comparator.naturalOrder())
                .orElse(DEFAULT_TIMEOUT);
    }

    private static void refuseUnsupported(Options options) {
        options.refuse(
                "is not supported for a task. Alert on the metric penstock_task_failures, or read TASK_HISTORY.",
                "ERROR_INTEGRATION",
                "SUCCESS_INTEGRATION",
                "LOG_LEVEL");
        options.refuse(
                "is not supported. Put the task AFTER the graph's last tasks; it then runs when they succeed.",
                "FINALIZE");
        options.refuse("is not supported. Keep the values in a table, and read them from there.", "CONFIG");
        boolean overlaps = options.flag(OVERLAP).orElse(false);
        if (overlaps || !options.text(OVERLAP_POLICY).orElse("NO_OVERLAP").equalsIgnoreCase("NO_OVERLAP")) {
            options.refuse(
                    "is not supported, since the runs of a task graph never overlap. Leave it out.",
                    overlaps ? OVERLAP : OVERLAP_POLICY);
        }
    }
}
