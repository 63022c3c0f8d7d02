package dev.penstock.copy.plan;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;

/** A COPY INTO with every name resolved and every option checked. Pipes, statements and stage queries all run one. */
public record CopyPlan(
        Table table,
        Stage stage,
        FileSelection files,
        FormatOptions format,
        RowMapping mapping,
        ErrorPolicy onError,
        StatementOptions options,
        ReadSettings settings) {
    public RecordShape shape() {
        return mapping.shape();
    }

    public boolean force() {
        return options.force();
    }

    /** Whether names that the table lacks become new columns. */
    public boolean evolves() {
        return table.schemaEvolution() && shape().kind() == RecordShape.Kind.NAMED;
    }

    public CopyPlan withOnError(ErrorPolicy other) {
        return new CopyPlan(table, stage, files, format, mapping, other, options, settings);
    }
}
