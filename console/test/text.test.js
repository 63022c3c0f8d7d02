// The modules that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bytes, cell } from "../src/format.js";
import { parseScrape, ratesBetween } from "../src/rates.js";
import { chosenSpans, qualified, statementSpans } from "../src/sql.js";

test("a semicolon ends a statement only outside strings, names and comments", () => {
  const statements = [
    `SELECT ';', 'it''s;', 'a\\';', '\\\\', $$;'$$, "a;""b"`,
    "SELECT 1 -- ;'\n /* ; */ + 2 // ;\n + a$$b",
    "LIST @s/*.csv",
    "LIST @s//a--b",
    "EXPLAIN FILE s3://bucket/a",
    "PUT file:///it's/*.csv @s",
    "CREATE TASK k WHEN CAST(1 AS BOOLEAN) AS BEGIN BEGIN; SELECT CASE WHEN a THEN 1 END; COMMIT; END",
    "create or replace task k as declare a int; begin begin select 1; end; delete from t; end",
    "CREATE TASK k AS SELECT 1 AS begin",
    "BEGIN",
    "SELECT 'never closed; SELECT 2",
  ];
  const script = `-- first;\n;${statements.join(" ; ")}`;
  assert.deepEqual(
    statementSpans(script).map(({ start, end }) => script.slice(start, end)),
    statements,
  );
});

test("the cursor chooses its statement, or between two the one above, and a selection all that it holds", () => {
  /** @param {string} marked with a bar for the cursor, or one at each end of the selection */
  const chosen = (marked) => {
    const script = marked.replaceAll("|", "");
    const from = marked.indexOf("|");
    const spans = chosenSpans(script, from, Math.max(marked.lastIndexOf("|") - 1, from));
    return spans.map(({ start, end }) => script.slice(start, end)).join();
  };
  const cases = {
    "a;| b": "a",
    "a; |b": "b",
    "a;\n|\nb": "a",
    "a;\n|  b; c": "b",
    "a;\nb;| c": "b",
    "|\n\na; b": "",
    "a; b;\n|": "b",
    "a; |b; c|c; d": "b,c",
    "a;|b": "a",
    "a\n;|\nb": "a",
    "a\n|;\nb": "a",
    "a\n;|b": "a",
    "a\n; | b": "a",
    "a;\n\n-- che|ck\nb; c": "",
    "a;\n|-- check\nb": "",
    "a;\n/* che|ck */ b": "",
    "a\n-- wi|thin\nc; b": "a\n-- within\nc",
    "a; -- do|ne\nb": "a",
    "-- nothing|": "",
  };
  assert.deepEqual(Object.keys(cases).map(chosen), Object.values(cases));
});

test("a name from the address bar stays a name", () => {
  assert.equal(qualified('MAIN."a.b"."c""d"'), '"MAIN"."a.b"."c""d"');
  assert.equal(qualified('P" PAUSE; --'), '"P"." PAUSE; --"');
});

test("values keep all their digits, before 1970 too", () => {
  assert.equal(cell("-1", "date"), "1969-12-31");
  assert.equal(cell("-0.000000001", "timestamp_ntz"), "1969-12-31 23:59:59.999999999");
  assert.equal(cell("1700000000.000000000", "timestamp_ltz"), "2023-11-14 22:13:20 UTC");
  assert.equal(cell("1700000000.500000000 1230", "timestamp_tz"), "2023-11-14 18:43:20.5 -03:30");
  assert.equal(cell("3600.500000000", "time"), "01:00:00.5");
  assert.equal(cell("12345678901234567890123.10", "fixed"), "12345678901234567890123.10");
  assert.deepEqual([0, 999, 1500, 2e9].map(bytes), ["0 B", "999 B", "1.5 kB", "2 GB"]);
});

test("rates come from two scrapes of one process, and none from those of two", () => {
  const pipe = String.raw`pipe="A.B.\"x\\y} 1\""`;
  /** @type {(started: number, second: number, n: number) => ReturnType<typeof parseScrape>} */
  const scrape = (started, second, n) =>
    parseScrape(
      [
        `process_start_time_seconds ${started}`,
        `penstock_rows_loaded_total{${pipe}} ${n * 100}`,
        `penstock_files_total{${pipe},status="LOADED"} ${n * 3}`,
        `penstock_files_total{${pipe},status="LOAD_FAILED"} ${n}`,
        `penstock_ingest_lag_seconds_count{${pipe}} ${n * 3}`,
        `penstock_ingest_lag_seconds_sum{${pipe}} ${n * 1.5}`,
      ].join("\n"),
      second * 1000,
    );
  const expected = new Map([[String.raw`A.B."x\y} 1"`, { rows: 50, files: 1.5, failed: 0.5, lag: 0.5 }]]);
  assert.deepEqual(ratesBetween(scrape(1, 10, 1), scrape(1, 12, 2)), expected);
  assert.equal(ratesBetween(scrape(1, 10, 1), scrape(2, 12, 2)), null);
});
