package dev.penstock.query.translation;

import dev.penstock.sql.tree.Relation;
import java.util.List;

/** Translates SAMPLE. Every method draws single rows, so SYSTEM and BLOCK behave as BERNOULLI does. */
final class SampleTranslator {
    private SampleTranslator() {}

    static From translate(Relation.Sample sample, From source, Translation translation) {
        String size = sample.size().toPlainString();
        String draw = sample.countsRows()
                ? " ORDER BY random() LIMIT " + size
                : " WHERE random() * 100 < " + size + "::DOUBLE";
        return new From(
                "(SELECT * FROM " + source.sql() + draw + ") AS " + translation.uniqueName(""),
                withoutOrigins(source.fields()),
                source.members().stream()
                        .map(member -> new From.Member(member.name(), withoutOrigins(member.fields())))
                        .toList());
    }

    /** Without their origins, the fields let no later WHERE or COUNT(*) reach the scan below the sample. */
    private static List<Field> withoutOrigins(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(field.name(), field.term(), null, field.hidden()))
                .toList();
    }
}
