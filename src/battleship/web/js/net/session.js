// The one game that this tab is at: getting into it, playing it, and getting it back after a break.

/** @import { Rules } from "../model/rules.js" */
/** @import { Message } from "./protocol.js" */
import { Game } from "../model/game.js";
import { isSlow, writeRules } from "../model/rules.js";
import { hasSeat, isQueued } from "../model/yours.js";
import { browserStorage, tabStorage } from "../storage.js";
import { Account } from "./account.js";
import { Client } from "./client.js";
import { offline, onRefusal, Refusal } from "./connection.js";
import * as savedNames from "./saved-names.js";
import { ShotDelay } from "./shot-delay.js";

export const quickVerb = () => (browserStorage.get("noBots") ? "PLAY bots=no" : "PLAY");

const BANNED_ASKS_EVERY = 4000;

export class Session extends Client {
  account = new Account(this);
  /** @type {Game | null} It stays on the screen over a break. */
  game = null;
  /** Whether another tab or device has taken the seat at that game. */
  displaced = false;
  shotDelay = new ShotDelay(this, (message) => this.#apply(message));

  /** @type {string | null} The code of the game that this connection is at. */
  #at = null;
  /** @type {Message | null} It comes before the game that it is about. */
  #rated = null;
  /** @type {Promise<unknown>} */
  #jobs = Promise.resolve();

  /** @param {string} url */
  constructor(url) {
    super(url);
    addEventListener("storage", () => this.account.outOfDate && this.#startOver());
    // A banned player cannot follow their name, so nothing would tell them that the ban is lifted.
    setInterval(() => this.account.banned && this.#askIfStillBanned(), BANNED_ASKS_EVERY);
  }

  /**
   * Take a seat with PLAY, CREATE or JOIN. Resolves to the game's code.
   * @type {(command: string, rules: Rules) => Promise<string>}
   */
  sit = (command, rules) => this.#press(() => this.#sit(command, rules));

  /**
   * Go back to a seat in that game, or else look at it.
   * @type {(code: string, watch: boolean) => Promise<unknown>}
   */
  visit = (code, watch) =>
    this.online()
      .then(() => this.#enqueue(() => this.#goTo(code, watch)))
      .catch(onRefusal(["offline"], () => this.displaced || this.visit(code, watch)));

  /** @param {Game} game after which to offer one, or to accept the offer */
  async rematch(game) {
    await this.#press(() => this.#returnTo(game).then(() => this.#sit("REMATCH", game.rules)));
    // Until it begins, its chat is the old game's.
    if (this.game?.phase === "waiting") this.game.chat = [...game.chat];
  }

  /** @param {string} code a game that has not begun, to turn down or give up */
  cancel(code) {
    const verb = this.account.game(code)?.state === "invited" ? "DECLINE" : "CANCEL";
    return this.#press(() => this.send(`${verb} ${code}`));
  }

  /** A player stays at their game, even a finished one: to leave it would decline a rematch. */
  stopWatching() {
    return this.#enqueue(async () => {
      if (this.game?.me) return;
      if (this.#at) await this.send("CANCEL").catch(onRefusal(["no-game"]));
      this.game = null;
    });
  }

  /**
   * A command for the game on the screen, which is never kept for a later connection.
   * @type {import("./connection.js").Connection["request"]}
   */
  move = (line, ends) =>
    this.state === "online" ? this.connection.request(line, ends) : Promise.reject(offline());

  /** @type {(target: string, cells: string[]) => Promise<unknown>} */
  fire = (target, cells) =>
    this.move(
      `FIRE @${target} ${cells.join(" ")}`,
      ({ kind, player }) => kind === "SHOT" && player === this.game?.viewer,
    );

  /** @param {string} text */
  async say(text) {
    const { game, account } = this;
    if (game && account.held !== "here") await this.#press(() => this.#returnTo(game));
    await this.move(`SAY ${text}`);
  }

  /** @param {string} name */
  takeName = (name) => this.#press(async () => this.account.takeName(name));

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
    this.#dropSeat();
    await this.account.revoke().catch(onRefusal(["offline", "unavailable"]));
    this.#startOver();
  }

  /** @override */
  async prepare() {
    await this.#enqueue(async () => {
      await this.send("CONFIRM ON");
      await this.account.follow();
      this.#forgetLeaver();
      if (this.account.banned) this.#dropSeat();
      const { game, account } = this;
      if (!game) return;
      // The name may be held by this tab's own dead connection, so a tab in use takes it anyway.
      if (game.playing && document.hidden && account.held === "elsewhere") return this.#yieldSeat();
      await this.#goTo(game.code, !game.me)
        .catch(onRefusal(["in-game"], () => this.#yieldSeat()))
        .catch(onRefusal(["not-found"], () => Object.assign(this, { game: null })));
    });
  }

  /**
   * @override
   * @param {Message} message
   */
  receive(message) {
    const { kind, reason, held } = message;
    const { account, shotDelay } = this;
    if (kind === "BYE") shotDelay.flush();
    if (kind === "BYE" && reason === "replaced") this.#yieldSeat();
    if (kind === "BYE" && reason === "signed-out" && account.name && !account.outOfDate) {
      this.emit("notice", "This browser has been signed out.");
    }
    super.receive(message);
    account.receive(message);
    if (kind === "WELCOME" || kind === "RENAMED") tabStorage.set("owner", account.name);
    // A place in a queue goes with its connection, so the next one asks for it again.
    if (held === "here") tabStorage.set("queue", account.games.find(isQueued) ?? null);
    // A game keeps the names that it was told, until it is entered again.
    if (kind === "RENAMED") {
      const again = async () => this.#at && this.#enter(`WATCH ${this.#at}`);
      this.#enqueue(again).catch(onRefusal(["offline", "not-found", "in-game"]));
    }
    if (this.catchingUp) this.#apply(message);
    else shotDelay.push(message);
  }

  /** @override */
  lost() {
    this.shotDelay.flush();
    this.#at = null;
    if (this.account.held === "here") this.account.held = "nowhere";
    super.lost();
  }

  /**
   * Changes of game run one by one.
   * @type {<Value>(job: () => Promise<Value>) => Promise<Value>}
   */
  #enqueue = (job) => {
    const result = this.#jobs.then(() => {
      this.shotDelay.flush();
      this.catchingUp = true;
      return job().finally(() => Object.assign(this, { catchingUp: false }).emit("change"));
    });
    this.#jobs = result.catch(() => {});
    return result;
  };

  /** @type {<Value>(job: () => Promise<Value>) => Promise<Value>} */
  #press = (job) => this.notConnecting().then(() => this.#enqueue(job));

  /** @param {string} command */
  async #enter(command) {
    const queued = this.account.games.find(isQueued);
    if (queued && this.#at === queued.code && !command.endsWith(queued.code)) {
      const tell = () => this.emit("notice", "You have stopped waiting for a quick match.");
      // A tournament's round may have taken them out of the queue a moment ago.
      await this.send("CANCEL").then(tell, onRefusal(["no-game"]));
    }
    await this.send(command);
    if (!this.#at) throw new Refusal("not-found", "that game has been called off");
    return this.#at;
  }

  /**
   * The server would refuse too, but only after HELLO had taken the live game from its tab.
   * @param {string} command
   * @param {Rules} rules
   */
  async #sit(command, rules) {
    const { live } = this.account;
    if (live && !isSlow(rules) && !command.endsWith(live.code)) {
      throw new Refusal("in-game", "you are in a live game already: finish it first");
    }
    await this.account.hold();
    return this.#enter(command);
  }

  /** @param {Game} game to be at under one's name, so as to chat there or ask for a rematch */
  async #returnTo({ code }) {
    const { held, live, games } = this.account;
    if (held === "here" && this.#at === code) return;
    if (held === "elsewhere" && (live || games.some(isQueued))) {
      throw new Refusal("in-game", "you are playing somewhere else");
    }
    await this.account.hold();
    await this.#enter(`WATCH ${code}`);
  }

  /**
   * @param {string} code
   * @param {boolean} watch
   */
  async #goTo(code, watch) {
    const { games, held, closed } = this.account;
    this.displaced = false;
    if (this.#at === code && (watch || (held === "here" && this.game?.me))) return;
    const yours = [...games, tabStorage.get("queue")].find((row) => row?.code === code);
    if (watch || !yours || !hasSeat(yours) || closed.has(code)) await this.#enter(`WATCH ${code}`);
    else if (isQueued(yours))
      await this.#sit(`${quickVerb()} ${writeRules(yours.rules)}`, yours.rules);
    else await this.#sit(`WATCH ${code}`, yours.rules);
  }

  async #askIfStillBanned() {
    if (this.state !== "online" || document.hidden) return;
    await this.#enqueue(() => this.account.follow()).catch(onRefusal(["offline", "unavailable"]));
    if (!this.account.banned) this.emit("notice", "Your ban has been lifted.");
  }

  /** Begin again, as whoever is saved now. */
  #startOver() {
    this.#dropSeat();
    this.reconnectQuietly();
    this.#forgetLeaver();
    return this.online();
  }

  /** The next person at this computer must not find the last one's fleet, chat or phrase. */
  #forgetLeaver() {
    const [before, now] = [tabStorage.get("owner"), savedNames.current() && this.account.name];
    tabStorage.set("owner", now);
    if (!before || before === now) return;
    for (const key of ["draft", "marks", "queue", "tournament"]) tabStorage.set(key, null);
    this.game = null;
    this.emit("left");
  }

  #dropSeat() {
    tabStorage.set("queue", null);
    if (this.game?.me) this.game = null;
  }

  #yieldSeat() {
    if (!this.game?.playing) return;
    this.displaced = true;
    this.#dropSeat();
  }

  /** @param {Message} message SEATED or GAME */
  #open({ code, players }) {
    const { account, game: before } = this;
    const same = before?.code === code;
    const renamed = same && before.sides.some(({ name }) => !players.includes(name));
    const game = same && !(renamed && before.phase !== "waiting") ? before : new Game(code);
    const yours = account.game(code);
    // A seat that is in use elsewhere is only watched.
    const elsewhere = account.held !== "here" && yours && hasSeat(yours);
    // A finished game keeps the name that it was played under.
    if (!(game.outcome && game.me)) game.viewer = elsewhere ? null : account.name;
    if (this.#rated?.code === code) game.rated = this.#rated;
    [this.game, this.#at, this.displaced] = [game, code, false];
  }

  /** @param {Message} message */
  #apply(message) {
    const { kind, code, player, seconds, at } = message;
    if (kind === "SEATED" || kind === "GAME") this.#open(message);
    if (kind === "RATED") this.#rated = message;
    if (kind === "CANCELLED" && code === this.#at) [this.game, this.#at] = [null, null];
    else if (!this.game?.apply(message)) return;
    const { live } = this.account;
    // No STATUS comes for the turns of the game that this connection is at.
    if (kind === "TURN" && live?.code === this.#at && this.game?.me) {
      Object.assign(live, {
        state: this.game.myTurn ? "turn" : "playing",
        who: player,
        seconds,
        at,
      });
    }
    this.emit("change");
    if (!this.catchingUp) this.emit("news", message);
  }
}
