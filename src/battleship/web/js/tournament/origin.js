// Which tournament a game belongs to. The server says so only until its result has been seen.

import { tabStorage } from "../storage.js";

/** @type {(game: string, tournament: string) => void} */
export const rememberTournament = (game, tournament) =>
  tabStorage.set("tournament", { [game]: tournament });

/** @type {(game: string) => string | undefined} */
export const tournamentOf = (game) => tabStorage.get("tournament")?.[game];
