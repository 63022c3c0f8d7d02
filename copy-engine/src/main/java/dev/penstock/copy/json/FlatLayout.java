package dev.penstock.copy.json;

import dev.penstock.copy.format.Flattening;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a load with FLATTEN reads its fields: each from the element, from its key, or from the document around it.
 * Immutable.
 */
final class FlatLayout {
    /** The fields that are read from one piece of JSON. */
    record Part(JsonLayout layout, List<Integer> fields) {
        boolean isWanted() {
            return !fields.isEmpty();
        }
    }

    private static final ColumnType VARIANT = new ColumnType.Json(ColumnType.Json.Kind.VARIANT);

    final Flattening flattening;
    final JsonOptions options;
    final RecordShape shape;
    final Part value;
    final Part key;

    /** Its projection has one field more than the load wants, the last: the flattened array or object. */
    final Part wrapper;

    /** Whether a field of the document is, holds or lies in what is flattened, so that it cannot be left out. */
    final boolean needsWholeDocument;

    FlatLayout(Flattening flattening, RecordShape shape, JsonOptions options) {
        this.flattening = flattening;
        this.options = options;
        this.shape = shape;
        this.value = part(selector -> pathIn(Selector.Flattened.Column.VALUE, selector), Selector.Path.WHOLE);
        this.key = part(selector -> pathIn(Selector.Flattened.Column.KEY, selector), Selector.Path.WHOLE);
        this.wrapper = part(
                selector -> selector instanceof Selector.Path path ? Optional.of(path) : Optional.empty(),
                new Selector.Path(flattening.steps()));
        this.needsWholeDocument = shape.fields().stream()
                .anyMatch(field -> field.selector() instanceof Selector.Path path && flattening.overlaps(path));
    }

    /** A layout that only checks documents. It needs one slot. */
    JsonLayout checking(boolean lineByLine) {
        return new JsonLayout(
                part(selector -> Optional.empty(), Selector.Path.WHOLE).layout().projection(),
                options,
                false,
                lineByLine);
    }

    private Part part(Function<Selector, Optional<Selector.Path>> pathInPart, Selector.Path last) {
        List<Integer> indexes = new ArrayList<>();
        List<RecordShape.Field> fields = new ArrayList<>();
        for (int index = 0; index < shape.fields().size(); index++) {
            RecordShape.Field field = shape.fields().get(index);
            Optional<Selector.Path> path = pathInPart.apply(field.selector());
            if (path.isPresent()) {
                indexes.add(index);
                fields.add(new RecordShape.Field(path.get(), field.name(), field.label(), field.type()));
            }
        }
        fields.add(new RecordShape.Field(last, "", "", VARIANT));
        RecordShape ofPart = new RecordShape(fields, shape.kind(), shape.rowWidth(), shape.nameRule());
        return new Part(new JsonLayout(new JsonProjection(ofPart), options, false, false), indexes);
    }

    private static Optional<Selector.Path> pathIn(Selector.Flattened.Column column, Selector selector) {
        return selector instanceof Selector.Flattened flattened && flattened.column() == column
                ? Optional.of(new Selector.Path(flattened.steps()))
                : Optional.empty();
    }
}
