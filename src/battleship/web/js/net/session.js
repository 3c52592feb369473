// This tab's one game: getting into it, playing it, and getting it back after a break.

/** @import { Ends } from "./connection.js" */
/** @import { Message } from "./protocol.js" */
import { Game } from "../model/game.js";
import { tabStorage } from "../storage.js";
import { Account, isQueued, isResult } from "./account.js";
import { Client } from "./client.js";
import { isKind, offline, onRefusal, Refusal } from "./connection.js";
import * as savedNames from "./saved-names.js";
import { ShotDelay } from "./shot-delay.js";

const opensGame = isKind("SEATED", "GAME");

export class Session extends Client {
  account = new Account(this);
  /** @type {Game | null} */
  game = null;
  /** @type {string | null} The code of the game whose seat another tab or device has taken. */
  displaced = null;

  #shotDelay = new ShotDelay(
    (message) => this.#apply(message),
    () => this.emit("change"),
    () => Boolean(this.game?.myTurn),
  );
  /** @type {string | null} The code of the game that this connection is at. */
  #following = null;
  /** @type {Message | null} It comes before the game that it is about. */
  #rated = null;
  #catchingUp = false;
  /** @type {Promise<unknown>} */
  #jobs = Promise.resolve();

  /** @param {string} url */
  constructor(url) {
    super(url);
    addEventListener("storage", () => this.account.outOfDate && this.#startOver());
  }

  /** Whether a long run of shots is being shown one by one. */
  get canHurry() {
    return this.#shotDelay.inLongRun;
  }

  /** Hold no shot back until this player has fired again. */
  skipDelay() {
    this.#shotDelay.hurry(this.game?.viewer ?? null);
  }

  /**
   * PLAY or CREATE. Resolves to the new game's code, or that of one that must be finished first.
   * @param {string} command
   */
  start(command) {
    return this.#enqueuePress(async () => {
      const { underWay } = this.account;
      if (underWay) this.emit("notice", "You are in this game already. Finish it first.");
      return underWay?.code ?? (await this.#sit(command));
    });
  }

  /**
   * Go back to a seat in that game, or else look at it.
   * @param {string} code
   * @returns {Promise<void>}
   */
  async visit(code, { watch = false } = {}) {
    await this.online();
    await this.#enqueue(() => this.#goTo(code, watch)).catch(
      onRefusal(["offline"], () => (this.displaced ? undefined : this.visit(code, { watch }))),
    );
  }

  /**
   * Take a free seat, or one that is kept for this player.
   * @param {string} code
   */
  join(code) {
    return this.#enqueuePress(() => this.#keepingGame(() => this.#sit(`JOIN ${code}`)));
  }

  /**
   * Offer one, or accept the offer.
   * @param {Game} game
   */
  rematch(game) {
    return this.#enqueuePress(async () => {
      await this.#returnTo(game.code);
      await this.#enter("REMATCH");
      // Until it begins, its chat is the old game's.
      if (this.game?.phase === "waiting") this.game.chat = [...game.chat];
    });
  }

  /**
   * Give up a seat in a game that has not begun, or turn it down.
   * @param {string} code
   */
  cancel(code) {
    const invited = this.account.game(code)?.state === "invited";
    return this.#enqueuePress(async () => {
      if (invited) await this.send(`DECLINE ${code}`, "DECLINED");
      else await this.send(`CANCEL ${code}`, "CANCELLED");
    });
  }

  /** A player stays at their game, even a finished one: to leave it would decline a rematch. */
  stopWatching() {
    return this.#enqueue(async () => {
      if (this.game?.me) return;
      if (this.#following) await this.send("CANCEL", "CANCELLED");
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
    return this.#move(`FIRE @${target} ${cells.join(" ")}`, this.#own("SHOT"));
  }

  resign() {
    const isOut = this.#own("OUT");
    return this.#move("RESIGN", (message) => message.kind === "OVER" || isOut(message));
  }

  /** End the game with no result, because another player is absent. */
  callOff() {
    return this.#move("CALLOFF", isKind("OVER"));
  }

  /** @param {string} level the computer that takes the empty seats */
  fill(level) {
    return this.#move(`FILL vs=${level}`, isKind("GAME"));
  }

  /** @param {string} text */
  async say(text) {
    const { game, account } = this;
    if (!game) return;
    if (account.held !== "here") await this.#enqueuePress(() => this.#returnTo(game.code));
    /** @type {Ends} */
    const ends = ({ kind, player }) => kind === "CHAT" && player === account.name;
    await this.#move(`SAY ${text}`, ends);
  }

  /** @param {string} name */
  takeName(name) {
    return this.#enqueuePress(() => this.account.takeName(name));
  }

  /**
   * Become another player. The one who was here is signed out.
   * @param {string} name
   * @param {string} secret a recovery phrase, a link's secret or a token
   */
  async signIn(name, secret) {
    await this.notConnecting();
    const before = savedNames.current();
    const entry = await this.account.newToken(name, secret);
    if (before && !savedNames.same(before.name, entry.name)) savedNames.signOut(before);
    savedNames.setPhraseDue(false);
    await this.switchTo(entry);
  }

  /** @param {savedNames.Saved} entry */
  switchTo(entry) {
    savedNames.save(entry);
    return this.#startOver();
  }

  /** With no connection, the tokens are revoked as soon as there is one. */
  async signOut() {
    for (const entry of savedNames.all().reverse()) savedNames.signOut(entry);
    Object.assign(this.account, { name: null, games: [] });
    if (this.game?.me) this.game = null;
    await this.account.revoke().catch(onRefusal(["offline", "unavailable"], () => {}));
    this.#startOver();
  }

  /** @override */
  async prepare() {
    await this.#enqueue(async () => {
      await super.prepare();
      await this.send("CONFIRM ON", "CONFIRM");
      await this.account.follow();
      if (this.account.banned && this.game?.me) this.game = null;
      const { game, account } = this;
      if (!game) return;
      // The name may be held by this tab's own dead connection, so a tab in use takes it anyway.
      if (game.playing && document.hidden && account.held === "elsewhere") return this.#yieldSeat();
      const forget = () => Object.assign(this, { game: null });
      await this.#goTo(game.code, !game.me).catch(onRefusal(["not-found"], forget));
    });
  }

  /**
   * @override
   * @param {Message} message
   */
  receive(message) {
    const { kind } = message;
    if (kind === "BYE") this.#shotDelay.flush();
    if (kind === "BYE" && message.reason === "replaced") this.#yieldSeat();
    if (kind === "BYE" && message.reason === "signed-out" && !this.account.outOfDate) {
      if (this.account.name) this.emit("notice", "This browser has been signed out.");
    }
    super.receive(message);
    if (this.account.receive(message)) this.emit("change");
    if (kind === "RENAMED") this.#learnNewNames();
    if (kind === "INVITED") this.emit("news", message);
    if (this.#catchingUp) this.#apply(message);
    else if (kind !== "YOURS" && kind !== "STATUS") this.#shotDelay.push(message);
  }

  /** @override */
  lost() {
    this.#shotDelay.flush();
    this.#following = null;
    this.account.lost();
    super.lost();
  }

  /**
   * Nothing is drawn from a game that has only partly come.
   * @override
   * @type {Client["emit"]}
   */
  emit(type, detail) {
    if (type !== "change" || !this.#catchingUp) super.emit(type, detail);
  }

  /** @type {(kind: string) => Ends} */
  #own = (kind) => (message) => message.kind === kind && message.player === this.game?.viewer;

  /**
   * @param {string} line
   * @param {Ends} ends
   */
  #move(line, ends) {
    if (this.state !== "online") return Promise.reject(offline());
    return this.connection.request(line, ends);
  }

  /**
   * Changes of game run one by one. The past events that each brings are applied silently.
   * @template Value
   * @param {() => Promise<Value>} job
   */
  #enqueue(job) {
    const result = this.#jobs.then(async () => {
      this.#shotDelay.flush();
      this.#catchingUp = true;
      try {
        return await job();
      } finally {
        this.#catchingUp = false;
        this.emit("change");
      }
    });
    this.#jobs = result.catch(() => {});
    return result;
  }

  /**
   * @template Value
   * @param {() => Promise<Value>} job
   */
  async #enqueuePress(job) {
    await this.notConnecting();
    return this.#enqueue(job);
  }

  /**
   * HELLO may lead to another game, which must not stay on the screen if the job then fails.
   * @param {() => Promise<unknown>} job
   */
  async #keepingGame(job) {
    const code = this.game?.code;
    try {
      await job();
    } catch (error) {
      if (code && this.#following !== code) await this.#enter(`WATCH ${code}`).catch(() => {});
      throw error;
    }
  }

  /** @param {string} command */
  async #enter(command) {
    const queued = this.account.games.find(isQueued);
    if (queued && this.#following === queued.code && !command.endsWith(queued.code)) {
      await this.send("CANCEL", "CANCELLED");
      this.emit("notice", "You have stopped waiting for a quick match.");
    }
    await this.send(command, "SEATED", "GAME", "CANCELLED");
    await this.connection.ping();
    if (!this.#following) throw new Refusal("not-found", "that game has been called off");
    return this.#following;
  }

  /** @param {string} command */
  async #sit(command) {
    await this.account.hold();
    const code = await this.#enter(command);
    const waits = command.startsWith("PLAY ") && this.game?.phase === "waiting";
    if (waits) tabStorage.set("queue", { code, command });
    return code;
  }

  /**
   * Be at that game under one's name, so as to chat there or ask for a rematch.
   * @param {string} code
   */
  async #returnTo(code) {
    const { account } = this;
    if (account.held === "here" && this.#following === code) return;
    if (account.busyElsewhere) throw new Refusal("in-game", "you are playing somewhere else");
    await this.#keepingGame(() => this.#sit(`WATCH ${code}`));
  }

  /**
   * @param {string} code
   * @param {boolean} watch
   */
  async #goTo(code, watch) {
    const { account } = this;
    const [yours, queue] = [account.game(code), tabStorage.get("queue")];
    this.displaced = null;
    if (this.#following === code && (watch || account.held === "here")) return;
    // A place in the quick-match queue goes with its connection.
    if (!yours && queue?.code === code) return void (await this.#sit(queue.command));
    const seated = yours && yours.state !== "invited" && !isResult(yours);
    if (seated && !watch && (account.underWay ?? yours) !== yours) {
      throw new Refusal("in-game", "you are in another game");
    }
    await (seated && !watch ? this.#sit(`WATCH ${code}`) : this.#enter(`WATCH ${code}`));
    // The others can offer a rematch to, and chat with, only a player who is there.
    const unused = account.held === "nowhere" && !account.underWay;
    if (unused && !watch && this.game?.me) await this.#sit(`WATCH ${code}`);
  }

  /** A game keeps the names that it was told, until it is entered again. */
  #learnNewNames() {
    this.#enqueue(async () => {
      if (this.#following) await this.#enter(`WATCH ${this.#following}`);
    }).catch(onRefusal(["offline", "not-found"], () => {}));
  }

  /** Begin again, as whoever is saved now. */
  #startOver() {
    tabStorage.set("queue", null);
    if (this.game?.me) this.game = null;
    this.reconnectQuietly();
    return this.online();
  }

  #yieldSeat() {
    tabStorage.set("queue", null);
    if (!this.game?.playing) return;
    this.displaced = this.game.code;
    this.game = null;
  }

  /** @param {Message} message SEATED or GAME */
  #open({ code, players, rules }) {
    const { account, game: before } = this;
    const same = before?.code === code;
    const renamed = same && before.sides.some(({ name }) => !players.includes(name));
    const game = same && !(renamed && before.phase !== "waiting") ? before : new Game(code);
    const yours = account.game(code);
    // A seat that is in use elsewhere is only watched.
    const elsewhere = account.held !== "here" && yours && !isResult(yours);
    // A finished game keeps the name that it was played under.
    if (!(same && game.outcome && game.me)) game.viewer = elsewhere ? null : account.name;
    if (this.#rated?.code === code) game.rated = this.#rated;
    [this.game, this.#following, this.displaced] = [game, code, null];
    this.#shotDelay.clock = rules.clock;
  }

  /** @param {Message} message */
  #apply(message) {
    const { kind, code } = message;
    const wasQueued = tabStorage.get("queue")?.code === code;
    if (opensGame(message)) this.#open(message);
    if (kind === "RATED") this.#rated = message;
    if (kind === "CANCELLED" && code === this.#following) {
      [this.game, this.#following] = [null, null];
    } else if (!this.game?.apply(message)) {
      return;
    }
    if (wasQueued && (kind === "GAME" || kind === "CANCELLED")) tabStorage.set("queue", null);
    if (this.#catchingUp) return;
    this.emit("change");
    this.emit("news", message);
  }
}
