package dev.penstock.service.cli;

import dev.penstock.query.rows.Rows;
import java.io.IOException;
import java.io.PrintWriter;

/** The ways that {@code penstock sql} prints a result. */
enum OutputFormat {
    TABLE,
    CSV,
    JSON;

    void print(Rows rows, PrintWriter out) throws IOException {
        switch (this) {
            case TABLE -> TableOutput.print(rows, out);
            case CSV -> CsvOutput.print(rows, out);
            case JSON -> JsonOutput.print(rows, out);
        }
    }
}
