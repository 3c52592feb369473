// The projector's boards: a few games at a time, each followed by one that has not been shown.

/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { PlayerBoard } from "../components/player-board.js";
import { h, show } from "../dom.js";
import { parseCell } from "../model/cells.js";
import { isOver } from "../model/tournament-wording.js";
import { PacedWatcher } from "../net/paced-watcher.js";
import { SOCKET_URL } from "../routes.js";
import { wholeName } from "./tables.js";

const MOST_GAMES = 4;
const MOST_IN_A_PAUSE = 2;
// A game that was over so soon is between bots, and can only be shown as a replay.
const TOO_FAST_TO_WATCH = 5000;

/** @param {PacedWatcher} watcher */
function boardsOf(watcher) {
  const { game } = watcher;
  const element = h("div.duel", { inert: true });
  /** @type {PlayerBoard[]} */
  let boards = [];

  watcher.on("change", () => {
    if (!boards.every(({ name }) => game.side(name)) || !boards.length) {
      boards = game.sides.map(({ name }) => new PlayerBoard(game, name));
      for (const { name, element: own } of boards)
        own.querySelector("h2")?.replaceChildren(wholeName(name));
      element.style.setProperty("--rows", String(game.rules.rows));
      element.style.setProperty("--cols", String(game.rules.cols));
      show(
        element,
        boards.map((board) => board.element),
      );
    }
    for (const board of boards) board.render(game);
  });
  // With no sound: several games at once would be only noise.
  watcher.on("news", ({ target, cell, result }) => {
    const { board } = boards[game.sides.indexOf(game.side(target))];
    board.showEffect(result === "MISS" ? "splash" : "blast", parseCell(cell));
  });
  return element;
}

/**
 * The games to choose from, the best first. Of a tournament that is over, only the top game.
 * @param {Tournament} tournament
 * @param {Set<string>} watchable those that went on for long enough to be seen live
 */
function candidates({ about, pairings }, watchable) {
  const latest = pairings.filter(({ round, codes }) => round === about.round && codes.length);
  /** @param {Message} pairing */
  const later = ({ state }) => Number(state !== "playing");
  const played = latest.filter(
    ({ state, codes }) =>
      state === "playing" || (state === "won" && !watchable.has(codes[codes.length - 1])),
  );
  const chosen = isOver(about) ? played.slice(0, 1) : played.sort((a, b) => later(a) - later(b));
  return chosen.map(({ codes }) => codes[codes.length - 1]);
}

/**
 * @param {() => void} onchange called when a game has left the screen
 * @param {AbortSignal} signal
 */
export function liveBoards(onchange, signal) {
  const element = h("div.duels");
  /** @type {Set<PacedWatcher>} */
  const watchers = new Set();
  /** @type {Set<string> | undefined} */
  let shown;
  /** @type {Map<string, number>} */
  const firstSeen = new Map();
  /** @type {Set<string>} */
  const watchable = new Set();

  /** @param {string} code */
  function watch(code) {
    const watcher = new PacedWatcher(SOCKET_URL, code);
    const boards = boardsOf(watcher);
    watchers.add(watcher);
    element.append(boards);
    watcher.on("change", () => {
      if (!watcher.done || !watchers.delete(watcher)) return;
      boards.remove();
      if (!signal.aborted) queueMicrotask(onchange);
    });
  }

  signal.addEventListener("abort", () => {
    for (const watcher of watchers) watcher.close();
  });
  return {
    element,
    isEmpty: () => !watchers.size,
    /** @param {Tournament} tournament */
    render(tournament) {
      // What had ended before the page was opened is not news.
      const ended = tournament.pairings.filter(({ state }) => state !== "playing");
      shown ??= new Set(ended.flatMap(({ codes }) => codes));
      for (const { state, codes } of tournament.pairings) {
        const code = codes[codes.length - 1];
        if (state !== "playing") continue;
        if (!firstSeen.has(code)) firstSeen.set(code, Date.now());
        if (Date.now() - (firstSeen.get(code) ?? 0) > TOO_FAST_TO_WATCH) watchable.add(code);
      }
      const room = tournament.about.state === "pause" ? MOST_IN_A_PAUSE : MOST_GAMES;
      for (const watcher of [...watchers].slice(room)) watcher.close();
      for (const code of candidates(tournament, watchable)) {
        if (shown.has(code) || watchers.size >= room) continue;
        shown.add(code);
        watch(code);
      }
    },
  };
}
