// Runs Snowflake's Node driver against a daemon: node check.js URL USER PASSWORD DATABASE SCRATCH_FOLDER
'use strict';

// The driver probes the clouds' metadata services as soon as it is loaded.
process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION = 'true';
process.env.SNOWFLAKE_DISABLE_MINICORE = 'true';
process.env.AWS_EC2_METADATA_DISABLED = 'true';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');
const snowflake = require('snowflake-sdk');

const [accessUrl, username, password, database, scratch] = process.argv.slice(2);
const resources = path.join(__dirname, '..', 'resources');

snowflake.configure({ disableOCSPChecks: true, logLevel: 'OFF' });
const connection = snowflake.createConnection({
  accessUrl, account: 'penstock', username, password, database,
  // Otherwise the driver gives the text 'NULL' for a TIME that is NULL.
  representNullAsStringNull: false,
});

function start(sqlText, options = {}) {
  let statement;
  const rows = new Promise((resolve, reject) => {
    const complete = (error, _, result) => (error ? reject(error) : resolve(result));
    statement = connection.execute({ sqlText, complete, ...options });
  });
  return { statement, rows };
}

const run = (sqlText, options) => start(sqlText, options).rows;

async function loadsAndReadsEveryType() {
  const file = path.join(resources, 'every-type.csv');
  await run(fs.readFileSync(path.join(resources, 'every-type.sql'), 'utf8'));
  await run('CREATE STAGE landing');
  const [put] = await run(`PUT 'file://${file}' @landing`);
  assert.deepEqual([put.target, put.status], ['every-type.csv.gz', 'UPLOADED']);
  assert.equal((await run('COPY INTO every_type FROM @landing'))[0].rows_loaded, 5);

  const rows = await run('SELECT * FROM every_type ORDER BY id');
  const moments = (row) => [row.DAY, row.WALL, row.MOMENT, row.ZONED].map((date) => new Date(date.getTime()).toISOString());
  const [first, second, , , last] = rows;
  assert.deepEqual(rows.map((row) => row.REAL), [1.5, NaN, Infinity, -Infinity, null]);
  assert.deepEqual([first.FLAG, first.WORDS, first.BYTES.toString('hex')], [true, 'Zoë "😀", a\\b', '00ff10']);
  assert.deepEqual([first.ANYTHING, first.MEMBERS, first.ELEMENTS], [{ a: [1, null] }, { k: 'v' }, [1, 'two']]);
  assert.deepEqual([first.CLOCK, second.CLOCK], ['23:59:59', '00:00:00']);
  assert.deepEqual(moments(first), [
    '2024-02-29T00:00:00.000Z', '2024-02-29T12:34:56.123Z', '2024-02-29T10:34:56.123Z', '2024-02-29T20:34:56.123Z',
  ]);
  assert.deepEqual([second.FLAG, second.WORDS, second.WALL.getNanoSeconds()], [false, '', 999999999]);
  assert.deepEqual(moments(second), [
    '1969-12-31T00:00:00.000Z', '1969-12-31T23:59:59.999Z', '1901-01-01T00:00:00.250Z', '1969-12-31T23:59:58.500Z',
  ]);
  assert.deepEqual(Object.values(last), [5, ...Array(14).fill(null)]);

  // A JavaScript number cannot hold 38 digits.
  assert.deepEqual(await run('SELECT big, exact FROM every_type WHERE id < 3 ORDER BY id', { fetchAsString: ['Number'] }), [
    { BIG: '9'.repeat(38), EXACT: '1234567890123456789012345678.0123456789' },
    { BIG: `-${'9'.repeat(38)}`, EXACT: '-0.0000000001' },
  ]);

  await run(`GET @landing 'file://${scratch}'`);
  assert.deepEqual(zlib.gunzipSync(fs.readFileSync(path.join(scratch, put.target))), fs.readFileSync(file));
}

async function bindsValues() {
  await run('CREATE TABLE notes (id INT, note VARCHAR)');
  const batch = start('INSERT INTO notes VALUES (?, ?)', { binds: [[1, "'); DROP TABLE notes; --"], [2, null]] });
  await batch.rows;
  assert.equal(batch.statement.getNumUpdatedRows(), 2);
  assert.deepEqual(await run('SELECT note, :2 AS half FROM notes WHERE id = :1', { binds: [1, 0.5] }), [
    { NOTE: "'); DROP TABLE notes; --", HALF: 0.5 },
  ]);
  await assert.rejects(run('SELECT * FROM missing'), { code: '002003', sqlState: '42S02' });
}

async function streamsAMillionRows() {
  const file = path.join(scratch, 'million.csv');
  // Node's JSON.parse is many times slower on a run of short numerals.
  const idOf = (index) => 10_000_000_000 + index;
  fs.writeFileSync(file, Array.from({ length: 1_000_000 }, (_, index) => `${idOf(index)},row number ${index}\n`).join(''));
  await run('CREATE TABLE million (id INT, label VARCHAR)');
  await run(`PUT 'file://${file}' @%million AUTO_COMPRESS = FALSE`);
  await run('COPY INTO million');

  const query = start('SELECT * FROM million ORDER BY id', { streamResult: true });
  await query.rows;
  let count = 0;
  await once(query.statement.streamRows().on('data', (row) => {
    assert.ok(row.ID === idOf(count) && row.LABEL === `row number ${count}`);
    count++;
  }), 'end');
  assert.equal(count, 1_000_000);
}

async function cancels() {
  const endless = start('SELECT SUM(a.id % (b.id + 1)) FROM million a, million b');
  // Until the statement has arrived, there is nothing to cancel.
  const trying = setInterval(() => endless.statement.cancel(), 50);
  await assert.rejects(endless.rows.finally(() => clearInterval(trying)), { code: '000604' });
}

(async () => {
  await connection.connectAsync();
  for (const check of [loadsAndReadsEveryType, bindsValues, streamsAMillionRows, cancels]) {
    await check();
    console.log(`ok ${check.name}`);
  }
  await new Promise((resolve) => connection.destroy(resolve));
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
