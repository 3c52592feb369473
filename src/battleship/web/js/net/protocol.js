// The server's lines as objects. docs/protocol.md is the reference.

import { parseRules } from "../model/rules.js";

const word = (words) => words.shift();
const optional = (words) => (words[0] === "-" ? words.shift() && null : words.shift());
const number = (words) => {
  const text = optional(words);
  return text === null ? null : Number(text);
};
const names = (words) => optional(words)?.split(",") ?? [];
const rest = (words) => words;
const text = (words) => words.join(" ");
const rules = parseRules;

const FIELDS = {
  WELCOME: { name: word, token: word },
  SEATED: { code: word, players: names, rules },
  GAME: { code: word, players: names, rules },
  CANCELLED: { code: word },
  PLACING: { seconds: number },
  PLACED: { board: word },
  READY: { player: word },
  TURN: { player: word, shots: number, seconds: number },
  SHOT: { player: word, target: word, cell: word, result: word, ship: word, cells: rest },
  OUT: { player: word, reason: word },
  OVER: { winner: optional, reason: word },
  FLEET: { player: word, board: word },
  CHAT: { player: word, text },
  AWAY: { player: word },
  BACK: { player: word },
  REMATCH: { player: word },
  LISTED: { code: word, state: word, players: names, rules },
  PAST: {
    code: word,
    ended: word,
    players: names,
    winner: optional,
    reason: word,
    shots: number,
    rated: word,
    rules,
  },
  RANK: {
    place: number,
    player: word,
    rating: number,
    games: number,
    wins: number,
    shots: number,
    hits: number,
  },
  PRESET: { name: word, rules },
  LEVEL: { name: word, description: text },
  SHOTS: { name: word, description: text },
  RULES: { rules },
  ERROR: { code: word, text },
  BYE: { reason: word, text },
};

export const ofKind = (kind, messages) => messages.filter((message) => message.kind === kind);

/** `at` is when the line came, which is when the clock in it was right. */
export function parseLine(line) {
  const [kind, ...words] = line.split(" ");
  const message = { kind, at: Date.now() };
  for (const [name, read] of Object.entries(FIELDS[kind] ?? {})) message[name] = read(words);
  return message;
}
