// Loads files into an LZ4 Arrow file with Polars. Reads a job per line, and answers each with a line.
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const pl = require("nodejs-polars");

// These bindings take no type of timestamp in a schema, so those are parsed by the same streaming query.
const TYPES = {
  BIGINT: pl.Int64,
  DOUBLE: pl.Float64,
  DECIMAL: pl.Decimal(18, 4),
  BOOLEAN: pl.Bool,
  DATE: pl.Date,
  TIMESTAMP: pl.String,
  VARCHAR: pl.String,
};

function nestedSchema(fields) {
  const columns = {};
  for (const { name, type } of fields) {
    const [column, member] = name.split(".");
    columns[column] = member ? [...(columns[column] ?? []), new pl.Field(member, TYPES[type])] : TYPES[type];
  }
  return Object.fromEntries(Object.entries(columns).map(([name, type]) => [name, Array.isArray(type) ? pl.Struct(type) : type]));
}

function scan(job) {
  const files = path.join(path.dirname(job.files[0]), "*");
  if (job.format === "PARQUET") return pl.scanParquet(files);
  if (job.format === "AVRO") return pl.concat(job.files.map((file) => pl.readAvro(file)), { how: "vertical", rechunk: false }).lazy();
  const csv = job.format === "CSV";
  const format = job.timestampFormat || (csv ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%dT%H:%M:%S%.3f");
  const timestamps = job.fields
    .filter((field) => field.type === "TIMESTAMP")
    .map((field) => pl.col(field.name).str.strptime(pl.Datetime, format));
  return (csv ? pl.scanCSV : pl.scanJson)(files, { schema: nestedSchema(job.fields) }).withColumns(...timestamps);
}

function leaf({ name }) {
  const [column, member] = name.split(".");
  return member ? pl.col(column).struct.field(member).alias(`${column}_${member}`) : pl.col(column);
}

async function load(job) {
  const rows = job.mapping === "BY_PATH" ? scan(job).select(...job.fields.map(leaf)) : scan(job);
  await rows
    .sinkIpc(path.join(job.output, "0.arrow"), { compression: "lz4", syncOnClose: "all", maintainOrder: false })
    .collect({ streaming: true });
}

function exportAsParquet(job) {
  pl.readIPC(fs.readFileSync(job.files[0])).writeParquet(path.join(job.output, "0.parquet"), { compression: "lz4" });
}

(async () => {
  console.log(`Polars for Node ${require("nodejs-polars/package.json").version}`);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const job = JSON.parse(line);
    await (job.format ? load : exportAsParquet)(job);
    console.log("done");
  }
})();
