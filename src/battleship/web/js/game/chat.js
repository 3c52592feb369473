/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { showError, toast } from "../components/messages.js";
import { form, player } from "../components/widgets.js";
import { h } from "../dom.js";

const KEPT = 200;

/**
 * @param {Session} session
 * @param {Game} game
 */
export function chatPanel(session, game) {
  const log = h("div.lines", { role: "log", "aria-label": "Chat", tabindex: 0 });
  const input = h("input", {
    maxlength: 300,
    placeholder: "Say something",
    "aria-label": "Message",
    autocomplete: "off",
    enterkeyhint: "send",
  });
  const send = h("button.button.square", { "aria-label": "Send" }, icon("send"));
  let shown = 0;

  function say() {
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    session.say(text).catch((error) => {
      input.value ||= text;
      showError(error);
    });
  }

  return {
    element: h("section.card.chat", h("h2", "Chat"), log, form(".joined", say, input, send)),
    /**
     * On a phone the chat is below the boards, where a line would go unseen.
     * @param {Message} message
     */
    onEvent({ kind, player: name, text }) {
      if (kind !== "CHAT" || name === session.name) return;
      if (log.getBoundingClientRect().bottom > innerHeight) toast(`${name}: ${text}`);
    },
    render() {
      if (shown === game.chat.length) return;
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
      for (const line of game.chat.slice(shown)) {
        const own = line.player === session.name;
        const text = h("p", { dir: "auto" }, line.text);
        log.append(h(own ? "div.line.own" : "div.line", player(line.player), text));
      }
      shown = game.chat.length;
      while (log.childElementCount > KEPT) log.firstChild?.remove();
      if (atEnd) log.scrollTop = log.scrollHeight;
    },
  };
}
