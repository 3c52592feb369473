// One tournament, read again whenever the server says that it has changed.

/** @import { Client } from "./client.js" */
/** @import { Message } from "./protocol.js" */

/**
 * `about` is its TOURNAMENT line. `pairings` are of the latest round and the next, or of all in a
 * knockout.
 * @typedef {{about: Message, standings: Message[], pairings: Message[]}} Tournament
 */

// A large knockout takes a dozen commands to read, and a connection may send 20 a second.
const LEAST_BETWEEN_READS = 700;

/** @type {(client: Client, code: string) => Promise<Tournament>} */
async function read({ list }, code) {
  await list(`FOLLOW ${code}`, "FOLLOWING");
  const [about] = await list(`TOURNAMENT ${code}`, "TOURNAMENT");
  const standings = await list(`STANDINGS ${code}`, "STANDING");
  const pairings = await list(`PAIRINGS ${code}`, "PAIRING");
  const latest = pairings[0]?.round ?? 0;
  for (let round = latest - 1; round > 0 && about.format === "knockout"; round--) {
    pairings.unshift(...(await list(`PAIRINGS ${code} round=${round}`, "PAIRING")));
  }
  return { about, standings, pairings };
}

/**
 * @param {Client} client
 * @param {string} code
 * @param {{onRead(tournament: Tournament): void, onError(error: unknown): void}} listener
 * @param {AbortSignal} signal
 */
export function followTournament(client, code, { onRead, onError }, signal) {
  let [stale, reading] = [true, false];

  async function refresh() {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale) {
      await client.online();
      if (signal.aborted) return;
      stale = false;
      const rested = new Promise((resolve) => setTimeout(resolve, LEAST_BETWEEN_READS));
      await read(client, code).then((tournament) => signal.aborted || onRead(tournament), onError);
      await rested;
    }
    reading = false;
  }

  client.on("news", ({ kind }) => kind === "CHANGED" && refresh(), signal);
  client.on("change", () => client.state === "online" || refresh(), signal);
  signal.addEventListener("abort", () => client.send("UNFOLLOW").catch(() => {}));
  refresh();
}
