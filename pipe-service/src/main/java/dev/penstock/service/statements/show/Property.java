package dev.penstock.service.statements.show;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.statements.session.ResultTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of DESCRIBE for a stage, a file format or an integration. */
record Property(String parent, String name, String type, String value, String byDefault) {
    static Property text(String parent, String name, @Nullable String value) {
        return new Property(parent, name, "String", Objects.toString(value, ""), "");
    }

    static ResultBatches rows(List<Property> properties, boolean withParent) {
        ResultTable<Property> table = new ResultTable<>();
        return (withParent ? table.text("parent_property", Property::parent) : table)
                .text("property", Property::name)
                .text("property_type", Property::type)
                .text("property_value", Property::value)
                .text("property_default", Property::byDefault)
                .of(properties);
    }

    static String jsonArray(List<String> texts) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array.toString();
    }
}
