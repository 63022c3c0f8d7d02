package dev.penstock.service.cli;

import dev.penstock.query.rows.Rows;
import java.io.IOException;

/** The ways that a command prints a result. */
enum OutputFormat {
    TABLE,
    CSV,
    JSON;

    static final String CHOICES = "table (the default), csv or json.";

    void print(Rows rows, Terminal terminal) throws IOException {
        switch (this) {
            case TABLE -> TableOutput.print(rows, terminal.out());
            case CSV -> CsvOutput.print(rows, terminal);
            case JSON -> JsonOutput.print(rows, terminal.out());
        }
    }
}
