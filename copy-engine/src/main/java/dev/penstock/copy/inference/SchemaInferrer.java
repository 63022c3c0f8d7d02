package dev.penstock.copy.inference;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.penstock.copy.csv.CsvFormat;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.copy.plan.FormatOptions;
import dev.penstock.copy.plan.StagedFiles;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.DialectFallback;
import dev.penstock.copy.scan.FileScan;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.history.RowCounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.IOSupplier;

/** Infers one file's columns: from its own schema if it has one, otherwise from its values. */
public final class SchemaInferrer {
    /** Has no limits, because the format's reader has already enforced Penstock's. */
    private static final JsonFactory JSON =
            JsonFactory.builder().streamReadConstraints(JsonText.UNLIMITED).build();

    private final IOSupplier<ChecksummedFile> file;
    private final String name;
    private final SliceBuffer.Source buffers;
    private final InferredSchema schema;
    private long recordsLeft;

    /** Creates a reader that adds the columns of up to {@code maxRecords} records to {@code schema}. */
    public SchemaInferrer(
            IOSupplier<ChecksummedFile> file,
            String name,
            SliceBuffer.Source buffers,
            InferredSchema schema,
            long maxRecords) {
        this.file = file;
        this.name = name;
        this.buffers = buffers;
        this.schema = schema;
        this.recordsLeft = maxRecords;
    }

    public void read(StagedFiles stated) throws IOException {
        StagedFiles files = stated.format().isDelimited() ? withDetectedSeparator(stated) : stated;
        List<SourceColumn> declared =
                stated.format().type() == FormatOptions.Type.JSON ? List.of() : declaredColumns(files);
        if (files.format().isDelimited()) {
            readFields(files, declared);
        } else if (declared.isEmpty()) {
            readDocuments(files);
        } else {
            readDeclared(files, declared);
        }
    }

    private void readDeclared(StagedFiles files, List<SourceColumn> declared) throws IOException {
        List<String> unsure = new ArrayList<>();
        List<InferredSchema.Evidence> evidence = new ArrayList<>();
        for (SourceColumn column : declared) {
            InferredSchema.Evidence known = schema.column(column.name(), 1, name);
            known.declare(Objects.requireNonNullElse(column.type(), InferredType.NESTED.type()));
            if (column.mayBeFiner()) {
                unsure.add(column.name());
                evidence.add(known);
            }
        }
        if (!unsure.isEmpty()) {
            inferFromText(files.planOfKeys(unsure), evidence, true);
        }
    }

    /** Tries other separators if the file seems to have one column, since there is no table to compare it with. */
    private StagedFiles withDetectedSeparator(StagedFiles files) throws IOException {
        if (declaredColumns(files).stream()
                        .filter(column -> !column.name().isEmpty())
                        .count()
                > 1) {
            return files;
        }
        RecordShape twoFields = files.plan(files.columns(2).subList(0, 2)).shape();
        return DialectFallback.onlyOtherFit(files.format().reader(), twoFields, file, buffers)
                .map(files::readBy)
                .orElse(files);
    }

    private List<SourceColumn> declaredColumns(StagedFiles files) throws IOException {
        try (ChecksummedFile stored = file.get()) {
            return files.declaredColumns(stored, buffers);
        }
    }

    private void readFields(StagedFiles files, List<SourceColumn> header) throws IOException {
        List<TableColumn> positions = files.columns(header.size());
        List<TableColumn> wanted = new ArrayList<>();
        List<InferredSchema.Evidence> evidence = new ArrayList<>();
        for (int i = 0; i < header.size(); i++) {
            if (!RecordShape.isBlank(header.get(i).name())) {
                InferredSchema.Evidence column = schema.column(header.get(i).name(), i + 1, name);
                if (evidence.contains(column)) {
                    throw new BadFileException(
                            "The header names column " + header.get(i).name() + " twice. Rename one of them.");
                }
                wanted.add(positions.get(i));
                evidence.add(column);
            }
        }
        inferFromText(
                files.planOfEveryField(wanted),
                evidence,
                ((CsvFormat) files.format().reader()).readsEmptyAsNull());
    }

    private void inferFromText(CopyPlan plan, List<InferredSchema.Evidence> evidence, boolean emptyIsNull)
            throws IOException {
        scan(plan, (batch, rows) -> {
            for (int i = 0; i < evidence.size(); i++) {
                TextColumn values = (TextColumn) batch.column(i);
                InferredSchema.Evidence column = evidence.get(i);
                for (int row = 0; row < rows && !column.inferred.isWidest(); row++) {
                    column.inferred = values.isNull(row)
                            ? column.inferred
                            : column.inferred.widen(InferredType.ofField(values.getString(row), emptyIsNull));
                }
            }
        });
    }

    private void readDocuments(StagedFiles files) throws IOException {
        scan(files.planOfNamedRecords(), (batch, rows) -> {
            TextColumn documents = (TextColumn) batch.column(0);
            for (int row = 0; row < rows; row++) {
                if (!documents.isNull(row)) {
                    try (JsonParser json = JSON.createParser(
                            documents.bytes(), documents.start(row), documents.end(row) - documents.start(row))) {
                        readDocument(json);
                    }
                }
            }
        });
    }

    /** Reads a document's keys, or if it is an array, those of its elements. */
    private void readDocument(JsonParser json) throws IOException {
        if (json.nextToken() != JsonToken.START_ARRAY) {
            readRecord(json);
            return;
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            readRecord(json);
        }
    }

    private void readRecord(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            json.skipChildren();
            return;
        }
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (!RecordShape.isBlank(key)) {
                InferredSchema.Evidence column = schema.column(key, 1, name);
                column.inferred = column.inferred.widen(
                        switch (value) {
                            case VALUE_NULL -> InferredType.NOTHING;
                            case START_OBJECT, START_ARRAY -> InferredType.NESTED;
                            case VALUE_STRING ->
                                column.inferred.isWidest() ? InferredType.TEXT : InferredType.ofString(json.getText());
                            default -> InferredType.ofField(json.getText(), true);
                        });
            }
            json.skipChildren();
        }
    }

    private interface BatchReader {
        void read(ColumnBatch batch, int rows) throws IOException;
    }

    /** Scans the file, skipping bad records. Fails if the file is unreadable, or is CSV with mostly bad records. */
    private void scan(CopyPlan plan, BatchReader reader) throws IOException {
        try (FileScan scan = new FileScan(
                plan.withOnError(new ErrorPolicy.Continue()), plan.format().reader(), file.get(), buffers)) {
            for (ColumnBatch batch = scan.next(); batch != null; batch = recordsLeft > 0 ? scan.next() : null) {
                reader.read(batch, (int) Math.min(batch.rows(), recordsLeft));
                recordsLeft -= batch.rows();
            }
            RowCounts counts = scan.counts().counts();
            boolean wrongHeader = plan.format().isDelimited() && counts.rejected() > counts.loaded();
            if (!scan.counts().status().addsRows() || wrongHeader) {
                throw new BadFileException(requireNonNull(scan.counts().error()));
            }
        }
    }
}
