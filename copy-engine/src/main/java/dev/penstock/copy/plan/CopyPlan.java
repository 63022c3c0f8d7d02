package dev.penstock.copy.plan;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.List;

/**
 * A COPY INTO with every name resolved and every option checked. Pipes and manual statements run the same plan.
 *
 * @param sources one for each of the table's columns
 */
public record CopyPlan(
        Table table,
        Stage stage,
        FileSelection files,
        FormatOptions format,
        RecordShape shape,
        List<ColumnSource> sources,
        ErrorPolicy onError,
        boolean truncateText,
        boolean force) {}
