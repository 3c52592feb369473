// Who this browser is, and what the server says is theirs.
//
// Every tab follows the name with STATUS. HELLO takes it from any other tab or device, so that is
// said only in order to play or to chat.

/** @import { Client } from "./client.js" */
/** @import { Message } from "./protocol.js" */
import { onRefusal } from "./connection.js";
import { ofKind } from "./protocol.js";
import * as savedNames from "./saved-names.js";

/** Refusals after which the next connection tries again. */
const PASSING = ["unavailable", "rate-limit"];
const UNDER_WAY = ["placing", "turn", "playing"];

/** @param {Message} yours */
export const isQueued = ({ state, how }) => state === "waiting" && how === "quick";
/** @param {Message} yours */
export const isResult = ({ endedBy }) => endedBy !== null;

export class Account {
  /** @type {string | null} As the server last said it, or before that, as it was saved. */
  name = savedNames.current()?.name ?? null;
  /** Which connection has said HELLO under the name: `here`, `elsewhere` or `nowhere`. */
  held = "nowhere";
  /** @type {Message[]} A YOURS line for each of their games. */
  games = [];
  /** @type {Map<string, Message>} CLOSED and FINISHED lines by their codes, until they are seen. */
  closed = new Map();
  moderator = false;
  silenced = false;
  banned = false;

  #client;
  /** @type {string | null} The saved token, when this connection last looked. */
  #token = null;
  /** @type {Message[]} */
  #arriving = [];

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  get isNamed() {
    return this.name !== null && !savedNames.isGuest(this.name);
  }

  /** The game that they are playing, in whichever tab. */
  get underWay() {
    return this.games.find(({ state }) => UNDER_WAY.includes(state));
  }

  /** Whether taking the name would interrupt them in another tab or on another device. */
  get busyElsewhere() {
    return this.held === "elsewhere" && Boolean(this.underWay || this.games.some(isQueued));
  }

  /** Whether another tab has signed in or out since. */
  get outOfDate() {
    return this.#token !== (savedNames.current()?.token ?? null);
  }

  /** @param {string} code */
  game(code) {
    return this.games.find((game) => game.code === code);
  }

  /**
   * The rematch of that game to which they are invited.
   * @param {string} code
   */
  offerAfter(code) {
    return this.games.find(({ state, origin }) => state === "invited" && origin === code);
  }

  /** Follow the saved name. If the server does not know it, it stays saved for `hold` to claim. */
  async follow() {
    await this.revoke().catch(onRefusal(PASSING, () => {}));
    await this.#getOwnToken().catch(onRefusal([...PASSING, "bad-token", "banned"], () => {}));
    const saved = savedNames.current();
    this.#token = saved?.token ?? null;
    this.closed.clear();
    Object.assign(this, { moderator: false, silenced: false, banned: false });
    const nobody = () => Object.assign(this, { name: null, games: [] });
    const banned = () => Object.assign(this, { name: saved?.name, games: [], banned: true });
    if (!saved) return void nobody();
    await this.#status(saved.name, saved.token)
      .catch(onRefusal(["bad-token"], nobody))
      .catch(onRefusal(["banned"], banned));
    if (this.name && !this.outOfDate) savedNames.rename(this.name);
  }

  /** Take the name for this connection, or become a guest. It leads to any game of theirs. */
  async hold() {
    if (this.held === "here") return;
    const saved = savedNames.current();
    if (this.name && saved) return await this.#hello(saved.name, saved.token);
    // The server's database is new, or old guests were cleared out, or the token has been revoked.
    const afresh = saved && !savedNames.isGuest(saved.name) ? saved.name : "";
    const asGuest = () => {
      this.#client.emit("notice", `This browser is signed out of ${afresh}. You play as a guest.`);
      return this.#hello();
    };
    await this.#hello(afresh).catch(onRefusal(["name-taken"], asGuest));
  }

  /**
   * A guest keeps their games.
   * @param {string} name
   */
  async takeName(name) {
    if (!this.name) return await this.#hello(name);
    await this.#client.send(`NAME ${name}`, "RENAMED");
    await this.#client.connection.ping();
  }

  /**
   * A token for one more device.
   * @param {string} name
   * @param {string} secret a recovery phrase, a link's secret or another token
   * @returns {Promise<savedNames.Saved>}
   */
  async newToken(name, secret) {
    const [line] = ofKind("TOKEN", await this.#client.send(`SIGNIN ${name} ${secret}`, "TOKEN"));
    return { name: line.name, token: line.token };
  }

  /**
   * Ask about this name, and be given the line that answers.
   * @param {"LINK" | "PHRASE" | "DEVICES"} kind
   */
  async ask(kind) {
    return ofKind(kind, await this.#client.command(kind, kind))[0];
  }

  /** Tell the server about the tokens that have been signed out here. */
  async revoke() {
    for (const entry of savedNames.toRevoke()) {
      await this.#client.send(`SIGNOUT ${entry.name} ${entry.token}`, "SIGNEDOUT");
      savedNames.revoked(entry);
    }
  }

  /**
   * Tell the server that a game's beginning or end is on the screen, or why it came to nothing.
   * @param {string} code
   */
  async confirmSeen(code) {
    await this.#client.command(`SEEN ${code}`, "SEEN");
    if (this.closed.delete(code)) this.#client.emit("change");
  }

  /**
   * Whether the line has changed anything.
   * @param {Message} message
   */
  receive(message) {
    const { kind, name } = message;
    if (kind === "YOURS") {
      this.#arriving.push(message);
      return false;
    }
    if (kind === "STATUS") {
      [this.name, this.held, this.games] = [name, message.held, this.#arriving.splice(0)];
    } else if (kind === "WELCOME") {
      this.held = "here";
      this.#save(name, message.token);
    } else if (kind === "RENAMED" && message.old === this.name) {
      this.name = name;
      if (!this.outOfDate) savedNames.rename(name);
    } else if (kind === "CLOSED" || kind === "FINISHED") {
      this.closed.set(message.code, message);
    } else if (kind === "ACCOUNT") {
      [this.moderator, this.silenced] = [message.moderator, message.silenced];
    } else {
      return false;
    }
    return true;
  }

  lost() {
    this.#arriving = [];
    if (this.held === "here") this.held = "nowhere";
  }

  /** So that signing out on another device does not sign this one out. */
  async #getOwnToken() {
    const saved = savedNames.current();
    if (!saved || saved.own || savedNames.isGuest(saved.name)) return;
    const own = await this.newToken(saved.name, saved.token);
    if (savedNames.current()?.token !== saved.token) return; // another tab was quicker
    savedNames.save(own);
    savedNames.setPhraseDue(true);
  }

  /**
   * @param {string} name
   * @param {string} token
   */
  #save(name, token) {
    [this.name, this.#token] = [name, token];
    savedNames.save({ name, token });
  }

  /**
   * @param {string} name
   * @param {string} token
   */
  #status(name, token) {
    return this.#client.send(`STATUS ${name} ${token}`, "STATUS");
  }

  async #hello(name = "", token = "") {
    await this.#client.send(`HELLO ${name} ${token}`.trim(), "WELCOME");
    if (!token) await this.#client.send("STATUS", "STATUS");
    await this.#client.connection.ping();
  }
}
