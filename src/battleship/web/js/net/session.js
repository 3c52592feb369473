// This tab's place on the server: its name, its one game, and getting both back after a break.
//
// HELLO takes the name from any other tab, so it is said only in order to play or to chat.
// Events: `change` for anything at all, `news` for a line as it happens, `notice` for a sentence.

import { Game } from "../model/game.js";
import { forBrowser, forTab } from "../storage.js";
import * as keyring from "./keyring.js";
import { isKind, Link, offline, Refusal } from "./link.js";
import { Pacer } from "./pacer.js";
import { only } from "./protocol.js";

const TAB = String(Math.random());
const AT_TABLE = isKind("SEATED", "GAME");

const isQuickMatch = (command) => command?.startsWith("PLAY size=");

/** For `catch`: go on with `instead` after one of these refusals. */
const after = (codes, instead) => (error) => {
  if (codes.includes(error.code)) return instead();
  throw error;
};

export class Session extends EventTarget {
  /** Who this connection has said that it is. */
  name = null;
  game = null;
  /** Whether another tab has taken the seat over. */
  displaced = false;
  /** `connecting`, `online`, or `offline` after a break. */
  state = "connecting";
  /** The server's reason for hanging up, if it gave one. */
  farewell = "";
  paused = false;
  /** The server's `presets`, `levels` and `shotRules`, known from the moment it is online. */
  options = null;

  #link;
  #pacer = new Pacer((message) => this.#apply(message));
  #following = null;
  #catchingUp = false;
  #jobs = Promise.resolve();

  constructor(url) {
    super();
    this.#link = new Link(url, {
      opened: () => this.#opened(),
      heard: (message) => this.#heard(message),
      closed: () => this.#closed(),
    });
  }

  /** The code of the game in which this browser last had a seat, unless it saw that end. */
  get seat() {
    return forBrowser.get("seat");
  }

  /** The command that led to this game, if this tab gave it. */
  get wayIn() {
    const entry = forTab.get("entry");
    return entry && entry.code === this.game?.code ? entry.command : null;
  }

  /** The lines of this kind in the answer to a command, such as each `PAST` for `HISTORY`. */
  async list(line, kind) {
    return only(kind, await this.look(line));
  }

  /** Ask for a list, or for what `ends` otherwise, as soon as there is a connection. */
  async look(line, ends = "END") {
    await this.online();
    return this.#link
      .ask(line, isKind(ends))
      .catch(after(["offline"], () => this.look(line, ends)));
  }

  /** PLAY, CREATE or REMATCH. */
  start(command) {
    return this.#inTurn(async () => {
      await this.#signIn();
      if (this.#isBound()) return;
      if (command !== "REMATCH" && this.game?.outcome && this.game.code === this.seat) {
        this.#emit("notice", "Your last game ended while you were away. It is in the history.");
      }
      await this.#enter(command);
    });
  }

  /** Take a seat in that game, or go back to it, or failing both, watch it. */
  async visit(code, { watch = false } = {}) {
    await this.online();
    await this.#inTurn(() => this.#goTo(code, watch)).catch(
      after(["offline"], () => this.displaced || this.visit(code, { watch })),
    );
  }

  /** Stop waiting or watching. A seat in a game under way is always kept. */
  leave({ keepSeat = false } = {}) {
    return this.#inTurn(async () => {
      if (this.game?.playing && (keepSeat || this.game.phase !== "waiting")) return;
      if (this.#following) await this.#link.ask("CANCEL", isKind("CANCELLED"));
      else if (this.game?.playing) throw offline();
      this.game = null;
    });
  }

  place(positions) {
    return this.#move(`PLACE ${positions}`, isKind("PLACED"));
  }

  fire(target, cells) {
    const ends = ({ kind, player }) => kind === "SHOT" && player === this.name;
    return this.#move(`FIRE @${target} ${cells.join(" ")}`, ends);
  }

  resign() {
    const ends = ({ kind, player }) => kind === "OVER" || (kind === "OUT" && player === this.name);
    return this.#move("RESIGN", ends);
  }

  async say(text) {
    const { code } = this.game;
    if (!this.name) {
      await this.#inTurn(() => this.#signIn().then(() => this.#goTo(code, true)));
      if (this.game?.code !== code) return;
    }
    await this.#move(`SAY ${text}`, ({ kind, player }) => kind === "CHAT" && player === this.name);
  }

  /** A connection has one name for life, so another name needs another connection. */
  async rename(name, token) {
    if (this.state !== "online") throw offline();
    if (this.game?.me) await this.leave();
    if (this.name) {
      this.#redial();
      await this.online();
    }
    await this.#inTurn(async () => {
      const code = this.game?.code;
      const known = keyring.tokenOf(name);
      if (token || !known) await this.#hello(name, token);
      else await this.#hello(name, known).catch(after(["bad-token"], () => this.#hello(name)));
      if (code) await this.#goTo(code, true);
    });
  }

  /** Show at once whatever is being held back for effect. */
  hurry() {
    this.#pacer.flush();
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  async online() {
    while (this.state !== "online") {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  #move(line, ends) {
    return this.state === "online" ? this.#link.ask(line, ends) : Promise.reject(offline());
  }

  /** Changes of game run one by one, and the story that each brings is taken in unannounced. */
  #inTurn(job) {
    const result = this.#jobs.then(async () => {
      this.#pacer.flush();
      this.#catchingUp = true;
      try {
        await job();
      } finally {
        this.#catchingUp = false;
        this.#noteSeat();
        this.#emit("change");
      }
    });
    this.#jobs = result.catch(() => {});
    return result;
  }

  #noteSeat() {
    const { game, name, seat } = this;
    const code = game?.playing ? game.code : null;
    if (name && code !== seat) forBrowser.set("seat", code);
  }

  async #hello(name = "", token = "") {
    await this.#link.ask(`HELLO ${name} ${token}`.trim(), isKind("WELCOME"));
    await this.#link.ping();
  }

  async #signIn() {
    if (this.name) return;
    const known = keyring.current();
    if (!known) return await this.#hello();
    // The server has forgotten us: its database is new, or old guests were cleared out.
    const afresh = keyring.isGuest(known.name) ? "" : known.name;
    const asGuest = () => {
      this.#emit("notice", `The name ${known.name} has another token now, so you play as a guest.`);
      return this.#hello();
    };
    await this.#hello(known.name, known.token).catch(
      after(["bad-token"], () => this.#hello(afresh).catch(after(["name-taken"], asGuest))),
    );
  }

  #isBound() {
    const bound = this.#following && this.game?.playing;
    if (bound) this.#emit("notice", "You are in this game already. Finish it or leave it first.");
    return bound;
  }

  async #enter(command) {
    await this.#link.ask(command, AT_TABLE);
    if (!/^(JOIN|WATCH) /.test(command)) forTab.set("entry", { code: this.#following, command });
    await this.#link.ping();
  }

  async #goTo(code, watch) {
    this.displaced = false;
    if (!watch) await this.#signIn();
    if (this.#following === code && (watch || this.game.me)) return;
    if (this.#isBound()) return;
    const look = () => this.#enter(`WATCH ${code}`);
    if (watch) return await look();
    // A place in the quick-match queue went with the old connection: queue again.
    const entry = forTab.get("entry");
    const queued = entry?.code === code && isQuickMatch(entry.command);
    await this.#enter(`JOIN ${code}`)
      .catch(after(["game-full", "not-found"], look))
      .catch(after(queued ? ["not-found"] : [], () => this.#enter(entry.command)));
  }

  #opened() {
    this.paused = false;
    this.#inTurn(async () => {
      await this.#link.ask("HINTS OFF", isKind("HINTS"));
      const lines = await this.#link.ask("OPTIONS", isKind("END"));
      const [presets, levels, shotRules] = ["PRESET", "LEVEL", "SHOTS"].map((k) => only(k, lines));
      this.options = { presets, levels, shotRules };
      // Another tab may have sat down while this one was cut off.
      if (this.game && forBrowser.get("tab") !== TAB) this.#giveWay();
      if (this.game) await this.#goTo(this.game.code, !this.game.me).catch((e) => this.#lost(e));
      this.state = "online";
      this.farewell = "";
    }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.code !== "offline") this.#link.drop();
    });
  }

  #lost(error) {
    if (error.code !== "not-found") throw error;
    this.game = null;
  }

  #closed() {
    this.#pacer.flush();
    this.name = null;
    this.#following = null;
    this.state = "offline";
    this.#emit("change");
  }

  /** A break that is no fault, and so needs no warning. */
  #redial() {
    this.#link.drop();
    this.state = "connecting";
    this.#emit("change");
  }

  #giveWay() {
    if (this.game && !this.game.me) return;
    this.displaced = true;
    this.game = null;
  }

  #heard(message) {
    switch (message.kind) {
      case "WELCOME":
        this.name = message.name;
        keyring.remember(message);
        forBrowser.set("tab", TAB);
        break;
      case "BYE":
        this.#pacer.flush();
        if (message.reason === "replaced") this.#giveWay();
        if (["replaced", "idle"].includes(message.reason)) this.#redial();
        else this.farewell = message.text;
        break;
      case "PAUSED":
      case "RESUMED":
        this.paused = message.kind === "PAUSED";
        this.#emit("change");
        break;
      default:
        if (this.#catchingUp) this.#apply(message);
        else this.#pacer.push(message);
    }
  }

  #apply(message) {
    if (AT_TABLE(message)) {
      if (this.game?.code !== message.code) this.game = new Game(message.code);
      this.game.viewer = this.name;
      this.#following = message.code;
      this.displaced = false;
      this.#pacer.clock = message.rules.clock;
    }
    if (message.kind === "CANCELLED") {
      // A server that is stopping empties its queues. Coming back queues again.
      if (!this.#catchingUp && isQuickMatch(this.wayIn)) return this.#redial();
      this.game = null;
      this.#following = null;
    } else if (!this.game?.apply(message)) {
      return;
    }
    if (this.#catchingUp) return;
    this.#noteSeat();
    this.#emit("change");
    this.#emit("news", message);
  }
}
