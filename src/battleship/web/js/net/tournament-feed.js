// One tournament, read again whenever the server says that it has changed.

/** @import { Message } from "./protocol.js" */
/** @import { Session } from "./session.js" */
import { ofKind } from "./protocol.js";

/**
 * The lines that answer OVERVIEW.
 * @typedef {{about: Message, offers: Message, story: Message[], standings: Message[],
 *   pairings: Message[], standIns: Message[], apart: Message[]}} Tournament
 */

const LEAST_BETWEEN_READS = 400;

/** @type {(session: Session, code: string) => Promise<Tournament>} */
export async function readTournament(session, code) {
  const lines = await session.query(`OVERVIEW ${code}`);
  const kinds = ["TOURNAMENT", "OFFERS", "STORY", "STANDING", "PAIRING", "STANDIN", "APART"];
  const [[about], [offers], story, standings, pairings, standIns, apart] = kinds.map((kind) =>
    ofKind(kind, lines),
  );
  return { about, offers, story, standings, pairings, standIns, apart };
}

/**
 * @param {Session} session
 * @param {string} code
 * @param {{onRead(tournament: Tournament): void, onError(error: unknown): void}} listener
 * @param {AbortSignal} signal
 */
export function followTournament(session, code, { onRead, onError }, signal) {
  let [stale, reading] = [true, false];
  const { account } = session;
  // What it says and offers depends on who asks.
  const whoLooks = () => `${account.name} ${account.banned} ${account.moderator}`;
  let viewer = whoLooks();

  async function refresh() {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale) {
      await session.online();
      if (signal.aborted) return;
      stale = false;
      const rested = new Promise((resolve) => setTimeout(resolve, LEAST_BETWEEN_READS));
      await session
        .query(`FOLLOW ${code}`)
        .then(() => readTournament(session, code))
        .then((tournament) => signal.aborted || onRead(tournament), onError);
      await rested;
    }
    reading = false;
  }

  function onChange() {
    if (session.state !== "online" || viewer !== whoLooks()) refresh();
    viewer = whoLooks();
  }

  session.on("news", ({ kind }) => kind === "CHANGED" && refresh(), signal);
  session.on("change", onChange, signal);
  signal.addEventListener("abort", () => session.send("UNFOLLOW").catch(() => {}));
  refresh();
}

/**
 * As a key for `showOnChange`, which must not change merely because the lines have come again.
 * @param {Message[]} lines
 */
export const timeless = (lines) => lines.map(({ at, ...fields }) => fields);
