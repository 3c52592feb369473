// Lengths of time, as people write and read them.

/** @type {Record<string, number>} */
const UNITS = { "": 1, s: 1, m: 60, min: 60, h: 3600 };

/**
 * The seconds in `45`, `5m` or `24 h`, or null.
 * @param {string} text
 */
export function readSeconds(text) {
  const match = /^(\d+)\s*(|s|m|min|h)$/.exec(text.trim().toLowerCase());
  return match && Number(match[1]) * UNITS[match[2]];
}

/**
 * Exactly, in the largest unit that fits: `90 s`, `5m`, `24h`.
 * @param {number} seconds
 */
export function writeSeconds(seconds) {
  if (seconds < 120 || seconds % 60) return `${seconds} s`;
  return seconds % 3600 ? `${seconds / 60}m` : `${seconds / 3600}h`;
}

/**
 * Roughly, for time that is running out: `45 s`, `29 min`, `24 h`.
 * @param {number} seconds
 */
export function describeSeconds(seconds) {
  if (seconds < 100) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/**
 * What is left of the seconds that a line gave when it came.
 * @type {(seconds: number, line: {at: number}) => number}
 */
export const secondsLeft = (seconds, { at }) =>
  Math.max(0, Math.ceil(seconds - (Date.now() - at) / 1000));
