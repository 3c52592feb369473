/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { errorText } from "../components/messages.js";
import { playerButton } from "../components/player-dialog.js";
import { form } from "../components/widgets.js";
import { button, h } from "../dom.js";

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
  const sendButton = h("button.button.square", { "aria-label": "Send" }, icon("send"));
  const box = form(".joined", say, input, sendButton);
  const closed = h("p.hint");
  let [lines, shown] = [game.chat, 0];

  function scrollToEnd() {
    log.scrollTop = log.scrollHeight;
  }

  /**
   * A refused line stays in the log. Put back in the box, it would run into the next one.
   * @param {string} text
   */
  async function send(text) {
    try {
      await session.say(text);
    } catch (error) {
      const again = () => {
        line.remove();
        input.focus();
        send(text);
      };
      const why = h(
        "small",
        `Not sent. ${errorText(error)} `,
        button(".inline", again, "Send again"),
      );
      const line = h("div.line.own.unsent", h("p", { dir: "auto" }, text), why);
      log.append(line);
    }
    scrollToEnd();
  }

  function say() {
    const text = input.value.trim();
    input.value = "";
    if (text) send(text);
  }

  return {
    element: h("section.panel.chat", h("h2", "Chat"), log, box, closed),
    scrollToEnd,
    render() {
      box.hidden = session.chatIsOff || session.account.silenced;
      closed.hidden = !box.hidden;
      log.hidden = session.chatIsOff;
      closed.textContent = session.chatIsOff
        ? "Chat is switched off on this server."
        : "A moderator has switched your chat off.";
      // After a break the server tells the chat again.
      if (lines !== game.chat) {
        for (const line of log.querySelectorAll(".line:not(.unsent)")) line.remove();
        [lines, shown] = [game.chat, 0];
      }
      if (shown === game.chat.length) return;
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
      for (const line of game.chat.slice(shown)) {
        const own = line.player === session.account.name;
        const text = h("p", { dir: "auto" }, line.text);
        log.append(h(own ? "div.line.own" : "div.line", playerButton(session, line.player), text));
      }
      shown = game.chat.length;
      while (log.childElementCount > KEPT) log.firstChild?.remove();
      if (atEnd) scrollToEnd();
    },
  };
}
