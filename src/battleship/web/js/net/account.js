// Who this browser is, and what the server says is theirs.
//
// Every tab follows the name with STATUS. HELLO takes it from any other tab or device, so that is
// said only in order to play or to chat.

/** @import { Client } from "./client.js" */
/** @import { Message } from "./protocol.js" */
import { isLive } from "../model/yours.js";
import { onRefusal } from "./connection.js";
import { ofKind } from "./protocol.js";
import * as savedNames from "./saved-names.js";

/** Refusals after which the next connection tries again. */
const PASSING = ["unavailable", "rate-limit"];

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
  /** @type {string | undefined} The saved token, when this connection last looked. */
  #token;
  /** @type {Message[]} */
  #arriving = [];

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  get isNamed() {
    return this.name !== null && !savedNames.isGuest(this.name);
  }

  /** The one game that keeps them from another live one, in whichever tab. */
  get live() {
    return this.games.find(isLive);
  }

  /** Whether another tab has signed in or out since. */
  get outOfDate() {
    return this.#token !== savedNames.current()?.token;
  }

  /** @param {string} code */
  game = (code) => this.games.find((game) => game.code === code);

  /** Follow the saved name. If the server does not know it, it stays saved for `hold` to claim. */
  async follow() {
    await this.revoke().catch(onRefusal(PASSING));
    await this.#getOwnToken().catch(onRefusal([...PASSING, "bad-token", "banned"]));
    const saved = savedNames.current();
    [this.#token, this.#arriving] = [saved?.token, []];
    Object.assign(this, { closed: new Map(), moderator: false, silenced: false, banned: false });
    const nobody = () => Object.assign(this, { name: null, games: [] });
    if (!saved) return void nobody();
    await this.#client
      .send(`STATUS ${saved.name} ${saved.token}`)
      .catch(onRefusal(["bad-token"], nobody))
      .catch(
        onRefusal(["banned"], () => Object.assign(nobody(), { name: saved.name, banned: true })),
      );
    if (this.name && !this.outOfDate) savedNames.rename(this.name);
  }

  /** Take the name for this connection, or become a guest. */
  async hold() {
    if (this.held === "here") return;
    const saved = savedNames.current();
    if (this.name && saved) return this.#client.send(`HELLO ${saved.name} ${saved.token} stay`);
    // The server's database is new, or old guests were cleared out, or the token has been revoked.
    const afresh = saved && !savedNames.isGuest(saved.name) ? saved.name : "";
    const asGuest = () => {
      this.#client.emit("notice", `This browser is signed out of ${afresh}. You play as a guest.`);
      return this.#claim("");
    };
    await this.#claim(afresh).catch(onRefusal(["name-taken"], asGuest));
  }

  /** @param {string} name A guest keeps their games. */
  takeName = (name) => (this.name ? this.#client.send(`NAME ${name}`) : this.#claim(name));

  /**
   * A token for one more device, for a recovery phrase, a link's secret or another token.
   * @type {(name: string, secret: string) => Promise<savedNames.Saved>}
   */
  newToken = async (name, secret) =>
    ofKind("TOKEN", await this.#client.send(`SIGNIN ${name} ${secret}`))[0];

  /** @param {"LINK" | "PHRASE" | "DEVICES"} kind a question about this name, and its answer */
  ask = async (kind) => ofKind(kind, await this.#client.command(kind))[0];

  /** Tell the server about the tokens that have been signed out here. */
  async revoke() {
    for (const entry of savedNames.toRevoke()) {
      await this.#client.send(`SIGNOUT ${entry.name} ${entry.token}`);
      savedNames.revoked(entry);
    }
  }

  /** @param {string} code a game that is on the screen, or its end, or why it came to nothing */
  async confirmSeen(code) {
    const told = this.closed.has(code);
    await this.#client.command(`SEEN ${code}`);
    if (told && this.closed.delete(code)) this.#client.emit("change");
  }

  /** @param {Message} message */
  receive(message) {
    const { kind, name, token } = message;
    if (kind === "YOURS") return void this.#arriving.push(message);
    if (kind === "STATUS") {
      [this.name, this.held, this.games] = [name, message.held, this.#arriving.splice(0)];
    } else if (kind === "WELCOME") {
      [this.name, this.held, this.#token] = [name, "here", token];
      savedNames.save(message);
    } else if (kind === "RENAMED" && message.old === this.name) {
      if (this.isNamed) this.#client.emit("notice", `Your name has been changed to ${name}.`);
      this.name = name;
      if (!this.outOfDate) savedNames.rename(name);
    } else if (kind === "CLOSED" || kind === "FINISHED") {
      this.closed.set(message.code, message);
    } else if (kind === "ACCOUNT") {
      [this.moderator, this.silenced] = [message.moderator, message.silenced];
    } else {
      return;
    }
    this.#client.emit("change");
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

  /** @param {string} name a free one, or none for a guest */
  async #claim(name) {
    await this.#client.send(`HELLO ${name}`.trim());
    await this.#client.send("STATUS");
  }
}
