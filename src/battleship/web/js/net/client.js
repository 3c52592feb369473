// The server as any page sees it: whether it can be reached, what it offers, and questions to it.
//
// Events: `change` for anything at all, `news` for a line as it happens, `notice` for a sentence.

/** @import { Message } from "./protocol.js" */
import { browserStorage } from "../storage.js";
import { Connection, isKind, onRefusal, Refusal } from "./connection.js";
import { ofKind } from "./protocol.js";

/** @typedef {{presets: Message[], levels: Message[], shotRules: Message[]}} Options */
/** @typedef {{change: null, news: Message, notice: string}} Details */

export class Client extends EventTarget {
  /** `connecting`, `online`, or `offline` after a break. */
  state = "connecting";
  /** The server's reason for hanging up, if it gave one. */
  closeReason = "";
  paused = false;
  /** Whether the server is waiting for the club's password. */
  locked = false;
  chatIsOff = false;
  /** @type {Options} Known from the moment it is online. */
  options = { presets: [], levels: [], shotRules: [] };

  /** @param {string} url */
  constructor(url) {
    super();
    this.connection = new Connection(url, {
      onOpen: (greeting) => this.#onOpen(greeting),
      onMessage: (message) => this.receive(message),
      onClose: () => this.lost(),
    });
  }

  /**
   * Listen for an event, and be given its detail.
   * @template {keyof Details} Type
   * @param {Type} type
   * @param {(detail: Details[Type]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(type, listener, signal) {
    const handle = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.addEventListener(type, handle, { signal });
  }

  /**
   * @param {keyof Details} type
   * @param {unknown} [detail]
   */
  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  online() {
    return this.#until(() => this.state === "online");
  }

  /** Wait while a connection is being opened. No warning shows then, so a press must not fail. */
  notConnecting() {
    return this.#until(() => this.state !== "connecting" || this.locked);
  }

  /**
   * Send a command now or never. Its answer runs up to a line of one of the kinds `ends`.
   * @param {string} line
   * @param {string[]} ends
   */
  send(line, ...ends) {
    return this.connection.request(line, isKind(...ends));
  }

  /**
   * Like `send`, for something that the user has just pressed.
   * @param {string} line
   * @param {string[]} ends
   */
  async command(line, ...ends) {
    await this.notConnecting();
    return this.send(line, ...ends);
  }

  /**
   * Like `send`, but it waits until the server can be reached, and asks again after a break.
   * @param {string} line
   * @returns {Promise<Message[]>}
   */
  async query(line, ends = "END") {
    await this.online();
    return this.send(line, ends).catch(onRefusal(["offline"], () => this.query(line, ends)));
  }

  /**
   * A query that may take long. Other commands would wait behind it, so `signal` hangs up on it.
   * @param {string} line
   * @param {AbortSignal} signal
   * @returns {Promise<Message[]>} empty if it was given up
   */
  async longQuery(line, signal) {
    await this.online();
    if (signal.aborted) return [];
    const hangUp = () => this.reconnectQuietly();
    signal.addEventListener("abort", hangUp);
    return this.send(line, "END")
      .finally(() => signal.removeEventListener("abort", hangUp))
      .catch(onRefusal(["offline"], () => this.longQuery(line, signal)));
  }

  /**
   * The lines of this kind in the answer to a query, such as each `PAST` for `HISTORY`.
   * @param {string} line
   * @param {string} kind
   */
  async list(line, kind) {
    return ofKind(kind, await this.query(line));
  }

  /** @param {string} password the club's, which this browser then remembers */
  async unlock(password) {
    await this.send(`PASSWORD ${password}`, "ADMITTED");
    browserStorage.set("password", password);
    await this.#goOnline();
  }

  /** For a break that is no fault: the page shows no warning. */
  reconnectQuietly() {
    this.connection.reconnect();
    this.state = "connecting";
    this.emit("change");
  }

  /** What a new connection does before it counts as online. */
  async prepare() {
    await this.send("HINTS OFF", "HINTS");
    const lines = await this.send("OPTIONS", "END");
    /** @param {string} kind */
    const all = (kind) => ofKind(kind, lines);
    this.options = { presets: all("PRESET"), levels: all("LEVEL"), shotRules: all("SHOTS") };
  }

  /** @param {Message} message */
  receive(message) {
    const { kind, reason, text } = message;
    if (kind === "CHANGED") {
      this.emit("news", message);
    } else if (kind === "PAUSED" || kind === "RESUMED") {
      this.paused = kind === "PAUSED";
      this.emit("change");
    } else if (kind === "BYE") {
      if (["replaced", "idle", "signed-out", "banned"].includes(reason)) this.reconnectQuietly();
      else this.closeReason = text;
    }
  }

  lost() {
    this.state = "offline";
    this.emit("change");
  }

  /** @param {() => boolean} isSo */
  async #until(isSo) {
    while (!isSo()) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /** @param {Message} greeting */
  async #onOpen({ limits }) {
    this.paused = false;
    this.chatIsOff = limits.includes("no-chat");
    const saved = browserStorage.get("password");
    const lock = () => {
      Object.assign(this, { locked: true, state: "connecting" });
      this.emit("change");
    };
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
    await this.prepare();
    Object.assign(this, { state: "online", locked: false, closeReason: "" });
    this.emit("change");
  }
}
