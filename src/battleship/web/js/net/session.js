// This tab's place on the server: its name, its one game, and getting both back after a break.
//
// HELLO takes the name from any other tab, so it is said only in order to play or to chat.
// Events: `change` for anything at all, `news` for a line as it happens, `notice` for a sentence.

/** @import { Ends } from "./connection.js" */
/** @import { Message } from "./protocol.js" */
import { Game } from "../model/game.js";
import { browserStorage, tabStorage } from "../storage.js";
import { Connection, isKind, offline, Refusal } from "./connection.js";
import { ofKind } from "./protocol.js";
import * as savedNames from "./saved-names.js";
import { ShotDelay } from "./shot-delay.js";

/** @typedef {{presets: Message[], levels: Message[], shotRules: Message[]}} Options */
/** @typedef {{change: null, news: Message, notice: string}} Details */

const TAB = String(Math.random());
const opensGame = isKind("SEATED", "GAME");

/** @param {string | null} command */
const isQuickMatch = (command) => command?.startsWith("PLAY size=");

/**
 * For `catch`: go on with `instead` after one of these refusals.
 * @type {<Value>(codes: string[], instead: () => Value) => (error: Refusal) => Value}
 */
const onRefusal = (codes, instead) => (error) => {
  if (codes.includes(error.code)) return instead();
  throw error;
};

export class Session extends EventTarget {
  /**
   * Who this connection has said that it is.
   * @type {string | null}
   */
  name = null;
  /** @type {Game | null} */
  game = null;
  /** Whether another tab has taken the seat over. */
  displaced = false;
  /** `connecting`, `online`, or `offline` after a break. */
  state = "connecting";
  /** The server's reason for hanging up, if it gave one. */
  closeReason = "";
  paused = false;
  /**
   * The server's `presets`, `levels` and `shotRules`, known from the moment it is online.
   * @type {Options}
   */
  options = { presets: [], levels: [], shotRules: [] };

  #connection;
  #shotDelay = new ShotDelay(
    (message) => this.#apply(message),
    () => this.#emit("change"),
  );
  /** @type {string | null} */
  #following = null;
  #catchingUp = false;
  #jobs = Promise.resolve();

  /** @param {string} url */
  constructor(url) {
    super();
    this.#connection = new Connection(url, {
      onOpen: () => this.#onOpen(),
      onMessage: (message) => this.#onMessage(message),
      onClose: () => this.#onClose(),
    });
  }

  /**
   * The code of the game in which this browser last had a seat, unless it saw that end.
   * @returns {string | null}
   */
  get seat() {
    return browserStorage.get("seat");
  }

  /**
   * The command that led to this game, if this tab gave it.
   * @returns {string | null}
   */
  get entryCommand() {
    const entry = tabStorage.get("entry");
    return entry && entry.code === this.game?.code ? entry.command : null;
  }

  /**
   * The lines of this kind in the answer to a command, such as each `PAST` for `HISTORY`.
   * @param {string} line
   * @param {string} kind
   */
  async list(line, kind) {
    return ofKind(kind, await this.query(line));
  }

  /**
   * Send a command once online. Its answer runs up to a line of the kind `ends`.
   * @param {string} line
   * @returns {Promise<Message[]>}
   */
  async query(line, ends = "END") {
    await this.online();
    return this.#connection
      .request(line, isKind(ends))
      .catch(onRefusal(["offline"], () => this.query(line, ends)));
  }

  /**
   * PLAY, CREATE or REMATCH.
   * @param {string} command
   */
  start(command) {
    return this.#enqueue(async () => {
      await this.#signIn();
      if (this.#warnIfPlaying()) return;
      if (command !== "REMATCH" && this.game?.outcome && this.game.code === this.seat) {
        this.#emit("notice", "Your last game ended while you were away. It is in the history.");
      }
      await this.#enter(command);
    });
  }

  /**
   * Take a seat in that game, or go back to it, or failing both, watch it.
   * @param {string} code
   * @returns {Promise<void>}
   */
  async visit(code, { watch = false } = {}) {
    await this.online();
    await this.#enqueue(() => this.#goTo(code, watch)).catch(
      onRefusal(["offline"], () => (this.displaced ? undefined : this.visit(code, { watch }))),
    );
  }

  /** Stop waiting or watching. A seat in a game under way is always kept. */
  leave({ keepSeat = false } = {}) {
    return this.#enqueue(async () => {
      if (this.game?.playing && (keepSeat || this.game.phase !== "waiting")) return;
      if (this.#following) await this.#connection.request("CANCEL", isKind("CANCELLED"));
      else if (this.game?.playing) throw offline();
      this.game = null;
    });
  }

  /** @param {string} positions */
  place(positions) {
    return this.#move(`PLACE ${positions}`, isKind("PLACED"));
  }

  /**
   * @param {string} target
   * @param {string[]} cells
   */
  fire(target, cells) {
    /** @type {Ends} */
    const ends = ({ kind, player }) => kind === "SHOT" && player === this.name;
    return this.#move(`FIRE @${target} ${cells.join(" ")}`, ends);
  }

  resign() {
    /** @type {Ends} */
    const ends = ({ kind, player }) => kind === "OVER" || (kind === "OUT" && player === this.name);
    return this.#move("RESIGN", ends);
  }

  /** @param {string} text */
  async say(text) {
    if (!this.game) return;
    const { code } = this.game;
    if (!this.name) {
      await this.#enqueue(() => this.#signIn().then(() => this.#goTo(code, true)));
      if (this.game?.code !== code) return;
    }
    await this.#move(`SAY ${text}`, ({ kind, player }) => kind === "CHAT" && player === this.name);
  }

  /**
   * A connection has one name for life, so another name needs another connection.
   * @param {string} name
   * @param {string} token
   */
  async rename(name, token) {
    if (this.state !== "online") throw offline();
    if (this.game?.me) await this.leave();
    if (this.name) {
      this.#reconnectQuietly();
      await this.online();
    }
    await this.#enqueue(async () => {
      const code = this.game?.code;
      const known = savedNames.tokenOf(name);
      if (token || !known) await this.#hello(name, token);
      else await this.#hello(name, known).catch(onRefusal(["bad-token"], () => this.#hello(name)));
      if (code) await this.#goTo(code, true);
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

  /** Whether a long run of shots is being shown one by one. */
  get canHurry() {
    return this.#shotDelay.inLongRun;
  }

  /** Hold no shot back until this player has fired again. */
  skipDelay() {
    this.#shotDelay.hurry(this.name);
  }

  /**
   * @param {string} type
   * @param {unknown} [detail]
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  async online() {
    while (this.state !== "online") {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /**
   * @param {string} line
   * @param {Ends} ends
   */
  #move(line, ends) {
    if (this.state !== "online") return Promise.reject(offline());
    return this.#connection.request(line, ends);
  }

  /**
   * Changes of game run one by one. The past events that each brings are applied silently.
   * @param {() => Promise<unknown>} job
   */
  #enqueue(job) {
    const result = this.#jobs.then(async () => {
      this.#shotDelay.flush();
      this.#catchingUp = true;
      try {
        await job();
      } finally {
        this.#catchingUp = false;
        this.#saveSeat();
        this.#emit("change");
      }
    });
    this.#jobs = result.catch(() => {});
    return result;
  }

  #saveSeat() {
    const { game, name, seat } = this;
    const code = game?.playing ? game.code : null;
    if (name && code !== seat) browserStorage.set("seat", code);
  }

  async #hello(name = "", token = "") {
    await this.#connection.request(`HELLO ${name} ${token}`.trim(), isKind("WELCOME"));
    await this.#connection.ping();
  }

  async #signIn() {
    if (this.name) return;
    const known = savedNames.current();
    if (!known) return await this.#hello();
    // The server has forgotten us: its database is new, or old guests were cleared out.
    const afresh = savedNames.isGuest(known.name) ? "" : known.name;
    const asGuest = () => {
      this.#emit("notice", `The name ${known.name} has another token now, so you play as a guest.`);
      return this.#hello();
    };
    await this.#hello(known.name, known.token).catch(
      onRefusal(["bad-token"], () => this.#hello(afresh).catch(onRefusal(["name-taken"], asGuest))),
    );
  }

  #warnIfPlaying() {
    const playing = this.#following && this.game?.playing;
    if (playing) this.#emit("notice", "You are in this game already. Finish it or leave it first.");
    return playing;
  }

  /** @param {string} command */
  async #enter(command) {
    await this.#connection.request(command, opensGame);
    if (!/^(JOIN|WATCH) /.test(command))
      tabStorage.set("entry", { code: this.#following, command });
    await this.#connection.ping();
  }

  /**
   * @param {string} code
   * @param {boolean} watch
   */
  async #goTo(code, watch) {
    this.displaced = false;
    if (!watch) await this.#signIn();
    if (this.#following === code && (watch || this.game?.me)) return;
    if (this.#warnIfPlaying()) return;
    const spectate = () => this.#enter(`WATCH ${code}`);
    if (watch) return await spectate();
    // A place in the quick-match queue went with the old connection: queue again.
    const entry = tabStorage.get("entry");
    const queued = entry?.code === code && isQuickMatch(entry.command);
    await this.#enter(`JOIN ${code}`)
      .catch(onRefusal(["game-full", "not-found"], spectate))
      .catch(onRefusal(queued ? ["not-found"] : [], () => this.#enter(entry.command)));
  }

  #onOpen() {
    this.paused = false;
    this.#enqueue(async () => {
      await this.#connection.request("HINTS OFF", isKind("HINTS"));
      const lines = await this.#connection.request("OPTIONS", isKind("END"));
      /** @param {string} kind */
      const all = (kind) => ofKind(kind, lines);
      this.options = { presets: all("PRESET"), levels: all("LEVEL"), shotRules: all("SHOTS") };
      // Another tab may have sat down while this one was cut off.
      if (this.game && browserStorage.get("tab") !== TAB) this.#yieldSeat();
      if (this.game)
        await this.#goTo(this.game.code, !this.game.me).catch((e) => this.#forgetIfGone(e));
      this.state = "online";
      this.closeReason = "";
    }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.code !== "offline") this.#connection.reconnect();
    });
  }

  /** @param {Refusal} error */
  #forgetIfGone(error) {
    if (error.code !== "not-found") throw error;
    this.game = null;
  }

  #onClose() {
    this.#shotDelay.flush();
    this.name = null;
    this.#following = null;
    this.state = "offline";
    this.#emit("change");
  }

  /** For a break that is no fault: the page shows no warning. */
  #reconnectQuietly() {
    this.#connection.reconnect();
    this.state = "connecting";
    this.#emit("change");
  }

  #yieldSeat() {
    if (this.game && !this.game.me) return;
    this.displaced = true;
    this.game = null;
  }

  /** @param {Message} message */
  #onMessage(message) {
    switch (message.kind) {
      case "WELCOME":
        this.name = message.name;
        savedNames.save(message);
        browserStorage.set("tab", TAB);
        break;
      case "BYE":
        this.#shotDelay.flush();
        if (message.reason === "replaced") this.#yieldSeat();
        if (["replaced", "idle"].includes(message.reason)) this.#reconnectQuietly();
        else this.closeReason = message.text;
        break;
      case "PAUSED":
      case "RESUMED":
        this.paused = message.kind === "PAUSED";
        this.#emit("change");
        break;
      default:
        if (this.#catchingUp) this.#apply(message);
        else this.#shotDelay.push(message);
    }
  }

  /** @param {Message} message */
  #apply(message) {
    if (opensGame(message)) {
      if (this.game?.code !== message.code) this.game = new Game(message.code);
      this.game.viewer = this.name;
      this.#following = message.code;
      this.displaced = false;
      this.#shotDelay.clock = message.rules.clock;
    }
    if (message.kind === "CANCELLED") {
      // A server that is stopping empties its queues. Coming back queues again.
      if (!this.#catchingUp && isQuickMatch(this.entryCommand)) return this.#reconnectQuietly();
      this.game = null;
      this.#following = null;
    } else if (!this.game?.apply(message)) {
      return;
    }
    if (this.#catchingUp) return;
    this.#saveSeat();
    this.#emit("change");
    this.#emit("news", message);
  }
}
