// One WebSocket that reconnects by itself, and pairs each command with its answer.

/** @import { Message } from "./protocol.js" */
import { parseLine } from "./protocol.js";

const PING_AFTER = 15_000;
const DEAD_AFTER = 12_000;
const RETRY = { first: 250, longest: 5000 };

/**
 * @typedef {(message: Message) => boolean} Ends Whether a line is the last of an answer.
 * @typedef {{line: string, ends: Ends, answer: Message[], delayed?: boolean,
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
/** @type {(...kinds: string[]) => Ends} */
export const isKind =
  (...kinds) =>
  (message) =>
    kinds.includes(message.kind);

/**
 * For `catch`: go on with `instead` after one of these refusals.
 * @type {<Value>(codes: string[], instead: () => Value) => (error: Refusal) => Value}
 */
export const onRefusal = (codes, instead) => (error) => {
  if (codes.includes(error.code)) return instead();
  throw error;
};

export class Connection {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {number | null} */
  #greetedAt = null;
  /** @type {Request[]} */
  #requests = [];
  #inReplay = false;
  #delay = RETRY.first;
  #timer = 0;
  #closed = new AbortController();

  /**
   * @param {string} url
   * @param {{onOpen(greeting: Message): void, onMessage(message: Message): void, onClose(): void}} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    this.#connect();
    const { signal } = this.#closed;
    addEventListener("online", () => this.#check(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#check(), {
      signal,
    });
  }

  /**
   * The lines up to the one that `ends` the answer. Rejects with a `Refusal`.
   * @param {string} line
   * @param {Ends} ends
   * @returns {Promise<Message[]>}
   */
  request(line, ends) {
    if (!this.#greetedAt) return Promise.reject(offline());
    return new Promise((resolve, reject) => {
      if (this.#requests.push({ line, ends, resolve, reject, answer: [] }) === 1) this.#sendNext();
    });
  }

  /** Resolves once everything that the server had to say has come. */
  ping() {
    return this.request("PING", isKind("PONG"));
  }

  /** Close the socket, and open another shortly. */
  reconnect() {
    const socket = this.#socket;
    if (!socket) return;
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
    this.#socket = null;
    // Only a connection that has lasted is retried at once.
    if (this.#greetedAt && Date.now() - this.#greetedAt > RETRY.longest) this.#delay = RETRY.first;
    this.#greetedAt = null;
    this.#inReplay = false;
    for (const request of this.#requests.splice(0)) request.reject(offline());
    // The spread keeps a whole class from coming back in the same instant.
    this.#after(this.#delay * (0.5 + Math.random()), () => this.#connect());
    this.#delay = Math.min(this.#delay * 2, RETRY.longest);
    this.#listener.onClose();
  }

  /** For good. */
  close() {
    this.#closed.abort();
    this.reconnect();
  }

  #connect() {
    if (this.#closed.signal.aborted) return;
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => data.startsWith("#") || this.#receive(parseLine(data));
    this.#socket.onclose = () => this.reconnect();
    this.#after(DEAD_AFTER, () => this.reconnect());
  }

  #check() {
    if (!this.#socket) this.#connect();
    else if (this.#greetedAt && !this.#requests.length) this.ping().catch(() => {});
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  // One command is out at a time, so that an ERROR can only be about that one.
  #sendNext() {
    if (this.#requests.length) {
      if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(this.#requests[0].line);
      this.#after(DEAD_AFTER, () => this.reconnect());
    } else {
      this.#after(PING_AFTER, () => this.#check());
    }
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.kind === "BATTLESHIP") {
      this.#greetedAt = Date.now();
      this.#listener.onOpen(message);
      return;
    }
    // A replay has the same kinds of line as the game under way, and must not be taken for it.
    if (message.kind === "BEGIN") this.#inReplay = true;
    if (!this.#inReplay) this.#listener.onMessage(message);
    if (message.kind === "END") this.#inReplay = false;
    if (this.#requests.length) this.#answer(this.#requests[0], message);
  }

  /**
   * @param {Request} request
   * @param {Message} message
   */
  #answer(request, message) {
    request.answer.push(message);
    if (message.kind === "ERROR") {
      // Chat, new names and phrases have limits of their own, which take too long to wait out.
      if (
        message.code === "rate-limit" &&
        !/^(SAY|HELLO|NAME|HOST|SIGNIN|PHRASE)\b/.test(request.line)
      ) {
        request.delayed = true;
        this.#after(1000, () => this.#sendNext());
        return;
      }
      request.reject(new Refusal(message.code, message.text));
    } else if (request.ends(message)) {
      request.resolve(request.answer);
    } else {
      if (!request.delayed) this.#after(DEAD_AFTER, () => this.reconnect());
      return;
    }
    this.#requests.shift();
    this.#sendNext();
  }
}
