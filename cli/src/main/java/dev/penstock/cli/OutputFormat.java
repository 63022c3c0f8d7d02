package dev.penstock.cli;

import dev.penstock.query.rows.Rows;
import java.io.IOException;

/** The ways that a command prints a result. */
enum OutputFormat {
    TABLE,
    CSV,
    JSON;

    static final String CHOICES = "table (the default), csv or json.";

    /** Prints the rows. JSON ignores {@code header}. */
    void print(Rows rows, boolean header, Terminal terminal) throws IOException {
        switch (this) {
            case TABLE -> TableOutput.print(rows, header, terminal.out());
            case CSV -> CsvOutput.print(rows, header, terminal);
            case JSON -> JsonOutput.print(rows, terminal.out());
        }
    }
}
