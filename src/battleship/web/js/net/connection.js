// One WebSocket that reconnects by itself, and pairs each command with its answer.

/** @import { Message } from "./protocol.js" */
import { parseLine } from "./protocol.js";

const PING_AFTER = 15_000;
const DEAD_AFTER = 12_000;
const RETRY = { first: 250, longest: 5000 };
/** These have rate limits of their own, which take too long to wait out. */
const NEVER_REPEATED = /^(SAY|HELLO|NAME|HOST|SIGNIN|PHRASE)\b/;

/**
 * `answer` is null until it has been sent.
 * @typedef {{line: string, ends?: (message: Message) => boolean, answer: Message[] | null,
 *   resolve: (answer: Message[]) => void, reject: (error: Refusal) => void}} Request
 */

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} text
   */
  constructor(code, text) {
    super(text);
    this.code = code;
  }
}

export const offline = () =>
  new Refusal("offline", "there is no connection to the server just now");

/**
 * For `catch`: go on after one of these refusals, with `instead` if that is given.
 * @type {<Value>(codes: string[], instead?: () => Value) => (error: Refusal) => Value}
 */
export const onRefusal = (codes, instead) => (error) => {
  if (codes.includes(error.code)) return /** @type {any} */ (instead?.());
  throw error;
};

export class Connection {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #greetedAt = 0;
  /** @type {Request[]} Only the first has been sent, so that it can be repeated in its turn. */
  #requests = [];
  #inReplay = false;
  #delay = RETRY.first;
  #timer = 0;
  #closed = new AbortController();

  /**
   * @param {string} url
   * @param {{receive(message: Message): void, lost(): void}} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#closed;
    const check = () => document.hidden || this.#check();
    addEventListener("online", () => this.#check(), { signal });
    document.addEventListener("visibilitychange", check, { signal });
    this.#check();
  }

  /**
   * The lines that come until the command is done. Rejects with a `Refusal`.
   * @param {string} line
   * @param {Request["ends"]} [ends] the last line of the answer, to save the server a tag
   * @returns {Promise<Message[]>}
   */
  request(line, ends) {
    if (!this.#greetedAt) return Promise.reject(offline());
    return new Promise((resolve, reject) => {
      if (this.#requests.push({ line, ends, resolve, reject, answer: null }) === 1)
        this.#sendNext();
    });
  }

  /** Close the socket, and open another shortly. */
  reconnect() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    // Only a connection that has lasted is retried at once.
    if (this.#greetedAt && Date.now() - this.#greetedAt > RETRY.longest) this.#delay = RETRY.first;
    [this.#socket, this.#greetedAt] = [null, 0];
    for (const request of this.#requests.splice(0)) request.reject(offline());
    // The spread keeps a whole class from coming back in the same instant.
    this.#after(this.#delay * (0.5 + Math.random()), () => this.#check());
    this.#delay = Math.min(this.#delay * 2, RETRY.longest);
    this.#listener.lost();
  }

  /** For good. */
  close() {
    this.#closed.abort();
    this.reconnect();
  }

  /** Open a socket if there is none, and try one that is idle. */
  #check() {
    if (!this.#socket && !this.#closed.signal.aborted) {
      this.#socket = new WebSocket(this.#url);
      this.#socket.onmessage = ({ data }) => data.startsWith("#") || this.#receive(parseLine(data));
      this.#socket.onclose = () => this.reconnect();
      this.#after(DEAD_AFTER, () => this.reconnect());
    } else if (!this.#requests.length) {
      this.request("PING", ({ kind }) => kind === "PONG").catch(onRefusal(["offline"]));
    }
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #sendNext() {
    const request = this.#requests.at(0);
    if (!request) return this.#after(PING_AFTER, () => this.#check());
    request.answer = [];
    const tag = request.ends ? "" : ":1 ";
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(tag + request.line);
    this.#after(DEAD_AFTER, () => this.reconnect());
  }

  /** @param {Message} message */
  #receive(message) {
    const { kind } = message;
    if (kind === "BATTLESHIP") this.#greetedAt = Date.now();
    // A replay has the same kinds of line as the game under way, and must not be taken for it.
    this.#inReplay = kind === "BEGIN" || (this.#inReplay && !["END", "BATTLESHIP"].includes(kind));
    if (!this.#inReplay) this.#listener.receive(message);
    const request = this.#requests.at(0);
    if (!request?.answer) return;
    request.answer.push(message);
    const done = request.ends ? kind === "ERROR" || request.ends(message) : kind === "DONE";
    if (!done) return this.#after(DEAD_AFTER, () => this.reconnect());
    const error = request.answer.find((line) => line.kind === "ERROR");
    if (error?.code === "rate-limit" && !NEVER_REPEATED.test(request.line)) {
      request.answer = null;
      return this.#after(1000, () => this.#sendNext());
    }
    if (error) request.reject(new Refusal(error.code, error.text));
    else request.resolve(request.answer);
    this.#requests.shift();
    this.#sendNext();
  }
}
