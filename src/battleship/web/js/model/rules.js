// Rules as the server spells them. Whether they can be played is for the server to say.

/** @typedef {{name: string, length: number}} ShipKind */
/**
 * @typedef {{rows: number, cols: number, fleet: ShipKind[], shots: string, touch: boolean,
 *   players: number, clock: number | null, tell?: string}} Rules `tell` is left out where it is the default.
 */

/** @type {(words: string[]) => Rules} */
export function parseRules(words) {
  /** @type {Record<string, string>} */
  const given = Object.fromEntries(words.map((word) => word.split("=")));
  const [rows, cols] = given.size.split("x").map(Number);
  return {
    rows,
    cols,
    fleet: given.fleet.split(",").map((ship) => {
      const [name, length] = ship.split(":");
      return { name, length: Number(length) };
    }),
    shots: given.shots,
    touch: given.touch === "yes",
    players: Number(given.players),
    clock: given.clock === "off" ? null : Number(given.clock),
    tell: given.tell,
  };
}

/**
 * Whether `shots` is a number a turn, and not the name of one of the server's shot rules.
 * @param {string} shots
 */
export const isShotCount = (shots) => /^\d+$/.test(shots);

/** @param {Rules} rules */
export const isSlow = ({ clock }) => clock === null || clock >= 3600;

/**
 * The lines of a game show what every other `tell=` gives, but they cannot show a silence.
 * @param {Rules} rules
 */
export const hidesSinkings = ({ tell }) => tell === "hit";

/** @param {Rules} rules */
export function writeRules({ rows, cols, fleet, shots, touch, players, clock, tell }) {
  return [
    `size=${rows}x${cols}`,
    `fleet=${fleet.map(({ name, length }) => (name ? `${name}:${length}` : length)).join(",")}`,
    `shots=${shots}`,
    `touch=${touch ? "yes" : "no"}`,
    `players=${players}`,
    `clock=${clock ?? "off"}`,
    ...(tell ? [`tell=${tell}`] : []),
  ].join(" ");
}
