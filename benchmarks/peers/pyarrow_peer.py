"""Loads files into LZ4 Arrow files with pyarrow. Reads a job per line, and answers each with a line."""

import functools
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyarrow import csv, fs, ipc, parquet
from pyarrow import json as json_lines

SMALL_FILES_PER_OUTPUT = 500
RANGE_BYTES = 4 << 20
RANGES_IN_FLIGHT = 32
TYPES = {
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "DECIMAL": pa.decimal128(18, 4),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "TIMESTAMP": pa.timestamp("ms"),
    "VARCHAR": pa.string(),
}
with_dictionaries = "dictionaries" in sys.argv


def nested_schema(fields):
    columns = {}
    for field in fields:
        column, _, member = field["name"].partition(".")
        if member:
            columns.setdefault(column, []).append((member, TYPES[field["type"]]))
        else:
            columns[column] = TYPES[field["type"]]
    return pa.schema((name, pa.struct(kind) if isinstance(kind, list) else kind) for name, kind in columns.items())


def reader(job, threads):
    texts = [field["name"] for field in job["fields"] if field["type"] == "VARCHAR" and with_dictionaries]
    schema = nested_schema(job["fields"])
    if job["format"] == "PARQUET":
        return lambda file: parquet.ParquetFile(file, memory_map=True, read_dictionary=texts).read(use_threads=threads)
    if job["format"] == "JSON":
        reading = json_lines.ReadOptions(use_threads=threads)
        # Its JSON reader takes a date only as a timestamp.
        as_read = pa.schema(field.with_type(pa.timestamp("s")) if field.type == pa.date32() else field for field in schema)
        parsing = json_lines.ParseOptions(explicit_schema=as_read, unexpected_field_behavior="ignore")
        return lambda file: json_lines.read_json(file, reading, parsing).cast(schema)
    reading = csv.ReadOptions(use_threads=threads)
    converting = csv.ConvertOptions(
        column_types={
            column.name: pa.dictionary(pa.int32(), pa.string()) if column.name in texts else column.type
            for column in schema
        },
        null_values=[""],
        timestamp_parsers=[job["timestampFormat"]] if job["timestampFormat"] else None,
    )
    return lambda file: csv.read_csv(file, read_options=reading, convert_options=converting)


@functools.cache
def bucket_at(endpoint, certificate):
    return fs.S3FileSystem(
        endpoint_override=endpoint, tls_ca_file_path=certificate, region="us-east-1", access_key="key", secret_key="secret"
    )


def download(bucket, path, ranges):
    """Fetches a file in parallel ranges. pyarrow's own streams ask for one range at a time, at a fraction of the rate."""
    with bucket.open_input_file(path) as file:
        parts = ranges.map(lambda offset: file.read_at(RANGE_BYTES, offset), range(0, file.size(), RANGE_BYTES))
        content = pa.BufferReader(b"".join(parts))
    return pa.CompressedInputStream(content, "gzip") if path.endswith(".gz") else content


def load(job):
    files = job["files"]
    # A file to a core is quicker than pyarrow's own threads, while there are enough files.
    threads = len(files) < os.cpu_count()
    step = SMALL_FILES_PER_OUTPUT if len(files) > SMALL_FILES_PER_OUTPUT else 1
    read = reader(job, threads)
    options = ipc.IpcWriteOptions(compression="lz4", use_threads=threads, unify_dictionaries=True)

    ranges = ThreadPoolExecutor(RANGES_IN_FLIGHT)

    def fetch(file):
        return download(bucket_at(**job["bucket"]), file, ranges) if job["bucket"] else file

    def write(first):
        table = pa.concat_tables(read(fetch(file)) for file in files[first : first + step])
        if step > 1:
            table = table.combine_chunks()
        if job["mapping"] == "BY_PATH":
            table = table.flatten()
            table = table.rename_columns([name.replace(".", "_") for name in table.column_names])
        output = f"{job['output']}/{first}.arrow"
        with ipc.new_file(output, table.schema, options=options) as writer:
            writer.write_table(table)
        with open(output, "ab") as written:
            os.fsync(written)

    # From a bucket, twice the threads, so that some parse while the others wait.
    with ranges, ThreadPoolExecutor(os.cpu_count() * (2 if job["bucket"] else 1)) as pool:
        list(pool.map(write, range(0, len(files), step)))


def export(job):
    for file in job["files"]:
        parquet.write_table(ipc.open_file(file).read_all(), f"{job['output']}/{os.path.basename(file)}.parquet")


print(f"pyarrow {pa.__version__}", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    (load if "format" in request else export)(request)
    print("done", flush=True)
