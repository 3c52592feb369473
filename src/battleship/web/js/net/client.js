// The server as any page sees it: whether it can be reached, what it offers, and questions to it.
//
// Events: `change` for anything at all, `news` for a line as it happens, `notice` for a sentence,
// `left` when the tab is no longer that of the player whose things it has shown.

/** @import { Message } from "./protocol.js" */
import { browserStorage } from "../storage.js";
import { Connection, onRefusal, Refusal } from "./connection.js";
import { ofKind } from "./protocol.js";

/** @typedef {{presets: Message[], levels: Message[], shotRules: Message[], tellRules: Message[]}} Options */
/** @typedef {{change: null, news: Message, notice: string, left: null}} Details */

export class Client extends EventTarget {
  /** `connecting`, `locked` until the club's password is given, `online`, or `offline`. */
  state = "connecting";
  /** The server's reason for hanging up, if it gave one. */
  closeReason = "";
  paused = false;
  chatIsOff = false;
  /** Nothing is drawn from a game that has only partly come, and its past is not announced. */
  catchingUp = false;
  /** @type {Options} Known from the moment it is online. */
  options = { presets: [], levels: [], shotRules: [], tellRules: [] };

  /** @param {string} url */
  constructor(url) {
    super();
    this.connection = new Connection(url, this);
  }

  /**
   * @type {<Type extends keyof Details>(
   *   type: Type, listener: (detail: Details[Type]) => void, signal?: AbortSignal) => void}
   */
  on = (type, listener, signal) =>
    this.addEventListener(type, (event) => listener(/** @type {any} */ (event).detail), { signal });

  /** @type {(type: keyof Details, detail?: unknown) => void} */
  emit = (type, detail) => {
    if (type === "change" && this.catchingUp) return;
    this.dispatchEvent(new CustomEvent(type, { detail }));
  };

  online = () => this.#until(() => this.state === "online");

  /** Wait while a connection is being opened. No warning shows then, so a press must not fail. */
  notConnecting = () => this.#until(() => this.state !== "connecting");

  /** @param {string} line a command to send now or never */
  send = (line) => this.connection.request(line);

  /** @param {string} line a command that the user has just asked for */
  command = (line) => this.notConnecting().then(() => this.send(line));

  /**
   * Like `send`, but it waits until the server can be reached, and asks again after a break.
   * @param {string} line
   * @param {AbortSignal} [signal] hangs up on a long answer, behind which all else would wait
   * @returns {Promise<Message[]>} empty if it was given up
   */
  async query(line, signal) {
    await this.online();
    if (signal?.aborted) return [];
    const hangUp = () => this.reconnectQuietly();
    signal?.addEventListener("abort", hangUp);
    return this.send(line)
      .finally(() => signal?.removeEventListener("abort", hangUp))
      .catch(onRefusal(["offline"], () => this.query(line, signal)));
  }

  /**
   * The lines of this kind in the answer to a query, such as each `PAST` for `HISTORY`.
   * @type {(line: string, kind: string) => Promise<Message[]>}
   */
  list = async (line, kind) => ofKind(kind, await this.query(line));

  /** @param {string} password the club's, which this browser then remembers */
  async unlock(password) {
    await this.send(`PASSWORD ${password}`);
    browserStorage.set("password", password);
    await this.#goOnline();
  }

  /** For a break that is no fault: the page shows no warning. */
  reconnectQuietly() {
    this.connection.reconnect();
    this.#change({ state: "connecting" });
  }

  /** What a new connection does before it counts as online. */
  async prepare() {}

  /** @param {Message} message */
  receive(message) {
    const { kind, reason, text } = message;
    if (kind === "BATTLESHIP") this.#greeted(message);
    if (["CHANGED", "INVITED", "ONSCREEN"].includes(kind)) this.emit("news", message);
    if (kind === "PAUSED" || kind === "RESUMED") this.#change({ paused: kind === "PAUSED" });
    if (kind !== "BYE") return;
    if (["replaced", "idle", "signed-out", "banned"].includes(reason)) this.reconnectQuietly();
    else this.closeReason = text;
  }

  lost() {
    this.#change({ state: "offline" });
  }

  /** @param {Partial<Client>} fields */
  #change(fields) {
    Object.assign(this, fields).emit("change");
  }

  /** @param {() => boolean} isSo */
  async #until(isSo) {
    while (!isSo()) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /** @param {Message} greeting */
  async #greeted({ limits }) {
    [this.paused, this.chatIsOff] = [false, limits.includes("no-chat")];
    const saved = browserStorage.get("password");
    const lock = () => this.#change({ state: "locked" });
    try {
      if (!limits.includes("password")) await this.#goOnline();
      else if (saved) await this.unlock(saved).catch(onRefusal(["bad-password"], lock));
      else lock();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code !== "offline") this.connection.reconnect();
    }
  }

  async #goOnline() {
    await this.send("HINTS OFF");
    const lines = await this.send("OPTIONS");
    const [presets, levels, shotRules] = ["PRESET", "LEVEL", "SHOTS"].map((k) => ofKind(k, lines));
    this.options = { presets, levels, shotRules, tellRules: ofKind("TELL", lines) };
    await this.prepare();
    this.#change({ state: "online", closeReason: "" });
  }
}
