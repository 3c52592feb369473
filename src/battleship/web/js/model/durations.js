// Lengths of time, as people write and read them.

export const DAY = 86_400;
/** @type {Record<string, number>} */
const UNITS = { "": 1, s: 1, m: 60, min: 60, h: 3600, d: DAY, day: DAY, days: DAY };

/**
 * The seconds in `45`, `5m`, `24 h` or `3d`, or null.
 * @param {string} text
 */
export function readSeconds(text) {
  const match = /^(\d+)\s*(|s|m|min|h|d|days?)$/.exec(text.trim().toLowerCase());
  return match && Number(match[1]) * UNITS[match[2]];
}

/**
 * Exactly, in the largest unit that fits: `90 s`, `5m`, `24h`, `3d`.
 * @param {number} seconds
 */
export function writeSeconds(seconds) {
  if (seconds < 120 || seconds % 60) return `${seconds} s`;
  if (seconds > DAY && seconds % DAY === 0) return `${seconds / DAY}d`;
  return seconds % 3600 ? `${seconds / 60}m` : `${seconds / 3600}h`;
}

/**
 * Roughly, for time that is running out: `45 s`, `29 min`, `23 h`, `3 days`. It is never more than a
 * minute too long, or an hour where it is in days.
 * @param {number} seconds
 */
export function describeSeconds(seconds) {
  if (seconds < 100) return `${seconds} s`;
  if (seconds < 7140) return `${Math.round(seconds / 60)} min`;
  if (seconds < 3 * DAY - 3600) return `${Math.floor((seconds + 60) / 3600)} h`;
  return `${Math.floor((seconds + 3600) / DAY)} days`;
}

/**
 * What is left of the seconds that a line gave when it came.
 * @type {(seconds: number, line: {at: number}) => number}
 */
export const secondsLeft = (seconds, { at }) =>
  Math.max(0, Math.ceil(seconds - (Date.now() - at) / 1000));
