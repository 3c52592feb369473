// The projector's boards: a few games at a time, each followed by one that has not been shown.

/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { PlayerBoard } from "../components/player-board.js";
import { h, show } from "../dom.js";
import { parseCell } from "../model/cells.js";
import { isOver } from "../model/tournament-wording.js";
import { PacedWatcher } from "../net/paced-watcher.js";
import { SOCKET_URL } from "../routes.js";

const MOST_GAMES = 4;

/** @param {PacedWatcher} watcher */
function boardsOf(watcher) {
  const { game } = watcher;
  const element = h("div.duel", { inert: true });
  /** @type {PlayerBoard[]} */
  let boards = [];

  watcher.on("change", () => {
    if (!boards.every(({ name }) => game.side(name)) || !boards.length) {
      boards = game.sides.map(({ name }) => new PlayerBoard(game, name));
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
 */
function candidates({ about, pairings }) {
  const latest = pairings.filter(({ round, codes }) => round === about.round && codes.length);
  /** @param {Message} pairing */
  const later = ({ state }) => Number(state !== "playing");
  const played = latest.filter(({ state }) => state === "playing" || state === "won");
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

  /** @param {string} code */
  function watch(code) {
    const watcher = new PacedWatcher(SOCKET_URL, code);
    const boards = boardsOf(watcher);
    watchers.add(watcher);
    element.append(boards);
    watcher.on("change", () => {
      if (!watcher.done || !watchers.delete(watcher)) return;
      boards.remove();
      if (!signal.aborted) onchange();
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
      for (const code of candidates(tournament)) {
        if (shown.has(code) || watchers.size >= MOST_GAMES) continue;
        shown.add(code);
        watch(code);
      }
    },
  };
}
