// The server's lines as objects. docs/bots/protocol.md is the reference.

import { parseRules } from "../model/rules.js";

/**
 * Takes a field from the front of the words that are left.
 * @template Value
 * @typedef {(words: string[]) => Value} Reader
 */

/** @type {Reader<string>} */
const word = (words) => /** @type {string} */ (words.shift());
/** @type {Reader<string | null>} */
const optional = (words) => {
  const text = word(words);
  return text === "-" ? null : text;
};
/** @type {Reader<number>} */
const count = (words) => Number(word(words));
/** @type {Reader<number | null>} */
const number = (words) => {
  const text = optional(words);
  return text === null ? null : Number(text);
};
/** @type {Reader<boolean>} */
const yes = (words) => word(words) === "yes";
/** @type {Reader<string[]>} */
const names = (words) => optional(words)?.split(",") ?? [];
/** @type {Reader<string[]>} */
const rest = (words) => words;
/** @type {Reader<string>} */
const text = (words) => words.join(" ");
/** @param {string[]} words */
const rules = (words) =>
  parseRules(words.splice(0, words.findLastIndex((w) => w.includes("=")) + 1));

const FIELDS = {
  BATTLESHIP: { version: count, limits: rest },
  WELCOME: { name: word, token: word },
  SEATED: { code: word, players: names, rules },
  GAME: { code: word, players: names, rules },
  BOTS: { players: names },
  CANCELLED: { code: word },
  PLACING: { seconds: number },
  PLACED: { board: word },
  READY: { player: word },
  TURN: { player: word, shots: count, seconds: number },
  SHOT: { player: word, target: word, cell: word, result: word, ship: word, cells: rest },
  CLOCK: { state: word, seconds: number, callOff: number },
  LIMIT: { seconds: number, slower: optional },
  BECAUSE: { cause: word, who: optional, text },
  OUT: { player: word, reason: word },
  OVER: { winner: optional, reason: word },
  FLEET: { player: word, board: word },
  CHAT: { player: word, text },
  SAID: { player: word, text },
  AWAY: { player: word },
  BACK: { player: word },
  ABSENT: { player: word, came: yes, seconds: number, running: yes, callOff: number },
  PRESENT: { player: word },
  REMATCHABLE: { possible: yes, text },
  RATED: { code: word, rated: yes, reason: word, text },
  INVITED: { code: word, player: word, rules },
  CLOSED: { code: word, reason: word, who: optional },
  RENAMED: { old: word, name: word },
  YOURS: {
    code: word,
    state: word,
    how: word,
    origin: optional,
    who: optional,
    endedBy: optional,
    seconds: number,
    rated: yes,
    players: names,
    rules,
    lapses: number,
  },
  NUDGES: { on: yes, key: word },
  ONSCREEN: { code: word },
  STATUS: { name: word, held: word },
  ONLINE: { player: word, playing: yes, rating: number, bot: yes },
  IGNORED: { player: word, blocked: yes, muted: yes },
  QR: { rows: names },
  LISTED: { code: word, state: word, players: names, rules },
  PAST: {
    code: word,
    ended: word,
    players: names,
    winner: optional,
    reason: word,
    shots: count,
    rated: yes,
    rules,
  },
  RANK: {
    place: number,
    player: word,
    rating: number,
    games: count,
    wins: count,
    shots: count,
    hits: count,
    ratedGames: count,
    ratedWins: count,
    provisional: yes,
    bot: yes,
  },
  TOURNAMENT: {
    code: word,
    format: word,
    state: word,
    host: word,
    round: count,
    rounds: count,
    entrants: count,
    seconds: number,
    onHold: yes,
    winner: optional,
    you: names,
    gamesEach: count,
    pause: count,
    wait: count,
    limit: count,
    rated: yes,
    private: yes,
    created: word,
    rules,
    third: yes,
  },
  STANDING: {
    place: number,
    player: word,
    points: count,
    tieBreak: number,
    played: count,
    wins: count,
    byes: count,
    accuracy: number,
    state: word,
    decidedBy: optional,
    text,
  },
  PAIRING: {
    round: count,
    number: count,
    first: optional,
    second: optional,
    firstWins: count,
    secondWins: count,
    state: word,
    winner: optional,
    codes: names,
    gone: names,
    corrections: names,
    text,
  },
  STORY: { topic: word, seconds: number, text },
  OFFERS: { verbs: names, settings: names },
  STANDIN: { round: count, player: word },
  APART: { first: optional, second: optional },
  FINISHED: { code: word, winner: optional },
  ROW: { text },
  ACCOUNT: { moderator: yes, silenced: yes },
  PLAYER: { player: word, created: word, games: count, online: yes, marks: names },
  LINK: { name: word, secret: word, lasts: count },
  TOKEN: { name: word, token: word },
  PHRASE: { name: word, phrase: word },
  DEVICES: { devices: count, mostDevices: count, hasPhrase: yes, shared: yes },
  ACT: { time: word, who: optional, act: word, player: word, text },
  HEAT: { turn: count, map: word, certain: names },
  JUDGED: {
    shot: count,
    turn: count,
    player: word,
    cell: word,
    result: word,
    chance: count,
    best: word,
    bestChance: count,
    cost: count,
    luck: count,
    mistake: optional,
    text,
  },
  SUMMARY: { text },
  OPENING: { player: word, predictable: yes, text },
  COSTLY: { shot: count, text },
  ADVICE: { target: word, cells: names, chance: count, text },
  TREND: { when: word, rating: number },
  HABITS: {
    games: count,
    hides: word,
    shootsFirst: word,
    rules,
    alwaysHides: names,
    alwaysFirst: names,
  },
  PRESET: { name: word, rules },
  LEVEL: { name: word, description: text },
  SHOTS: { name: word, description: text },
  TELL: { name: word, description: text },
  RULES: { rules },
  ERROR: { code: word, text },
  BYE: { reason: word, text },
};

/**
 * A line has only the fields of its own kind, but its type has those of every kind.
 * @typedef {typeof FIELDS} Kinds
 * @typedef {{[Kind in keyof Kinds]: (fields: Kinds[Kind]) => void}[keyof Kinds] extends
 *   (fields: infer All) => void ? All : never} Fields
 * @typedef {{kind: string, at: number} & {[Name in keyof Fields]: ReturnType<Fields[Name]>}} Message
 */

/** @type {(kind: string, messages: Message[]) => Message[]} */
export const ofKind = (kind, messages) => messages.filter((message) => message.kind === kind);

/**
 * `at` is when the line came, which is when the clock in it was right.
 * @param {string} line
 * @returns {Message}
 */
export function parseLine(line) {
  const [kind, ...words] = line.split(" ");
  const readers = Object.entries(FIELDS[/** @type {keyof Kinds} */ (kind)] ?? {});
  const fields = Object.fromEntries(readers.map(([name, read]) => [name, read(words)]));
  return /** @type {Message} */ ({ kind, at: Date.now(), ...fields });
}
