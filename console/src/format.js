// Formats numbers, times and the SQL API's values for display.

const NANOSECONDS = 1_000_000_000n;
/** The SQL API adds a day to the offset of a TIMESTAMP_TZ, so that it is never negative. */
const OFFSET_BIAS_MINUTES = 1440;
const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @typedef {string | number | null | undefined} Figure */

/** @param {Figure} value */
export function count(value) {
  return WHOLE.format(Number(value ?? 0));
}

/**
 * @param {Figure} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;
}

/** @param {number} value */
export function compact(value) {
  return COMPACT.format(value);
}

/** @param {Figure} value */
export function bytes(value) {
  const power = Math.min(Math.floor(Math.log10(Math.max(Number(value), 1)) / 3), 4);
  return `${Number((Number(value) / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds > 0 && seconds < 1) {
    return `${Math.round(seconds * 1000)} ms`;
  }
  const [size, unit] =
    seconds >= 172_800 ? [86_400, "days"] : seconds >= 7200 ? [3600, "h"] : seconds >= 120 ? [60, "min"] : [1, "s"];
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

/**
 * Formats a time in the browser's time zone.
 * @param {Figure} epochSeconds
 */
export function localTime(epochSeconds) {
  if (epochSeconds === null || epochSeconds === undefined) {
    return "";
  }
  const instant = new Date(Number(epochSeconds) * 1000);
  return new Date(instant.getTime() - instant.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
}

/** @param {Figure} epochSeconds */
export function ago(epochSeconds) {
  const seconds = Date.now() / 1000 - Number(epochSeconds);
  return seconds < 10 ? "just now" : `${duration(Math.floor(seconds)).replace(/\.\d/, "")} ago`;
}

/** @param {string} constant such as `LOAD_FAILED` */
export function inWords(constant) {
  return constant.charAt(0) + constant.slice(1).toLowerCase().replaceAll("_", " ");
}

/**
 * Formats a value from the SQL API, without losing any digits.
 * @param {string} value
 * @param {string} type
 */
export function cell(value, type) {
  switch (type) {
    case "date":
      return utcParts(String(Number(value) * 86_400))?.date ?? value;
    case "time":
      return utcParts(value)?.time ?? value;
    case "timestamp_ntz":
    case "timestamp_ltz": {
      const instant = utcParts(value);
      return instant ? `${instant.date} ${instant.time}${type === "timestamp_ltz" ? " UTC" : ""}` : value;
    }
    case "timestamp_tz": {
      const [epochSeconds = "", biasedMinutes] = value.split(" ");
      const minutes = Number(biasedMinutes) - OFFSET_BIAS_MINUTES;
      const wall = utcParts(epochSeconds, minutes);
      const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
      return wall ? `${wall.date} ${wall.time} ${minutes < 0 ? "-" : "+"}${offset}` : value;
    }
    default:
      return value;
  }
}

/**
 * Splits epoch seconds into a UTC date and time, or returns null if they are beyond the range of a Date.
 * @param {string} epochSeconds
 * @param {number} addedMinutes
 */
function utcParts(epochSeconds, addedMinutes = 0) {
  const [whole, fraction = ""] = epochSeconds.split(".");
  const total = BigInt(`${whole}${fraction.padEnd(9, "0")}`);
  const nanoseconds = ((total % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
  const instant = new Date(Number((total - nanoseconds) / 1_000_000n) + addedMinutes * 60_000);
  if (Number.isNaN(instant.getTime())) {
    return null;
  }
  const [date = "", time = ""] = instant.toISOString().split("T");
  return { date, time: time.slice(0, 8) + `.${String(nanoseconds).padStart(9, "0")}`.replace(/\.?0*$/, "") };
}
