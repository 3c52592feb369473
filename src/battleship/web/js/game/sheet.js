// The chat, the last turns and the game's details: beside the boards where there is room, and
// otherwise in a sheet that slides over them.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { toast } from "../components/messages.js";
import { showModal } from "../components/modal.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { choices, iconButton } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { chatPanel } from "./chat.js";
import { detailsPanel } from "./details.js";
import { turnsPanel } from "./turns.js";

/** As in app.css. */
const ROOM_BESIDE = matchMedia("(min-width: 1060px) and (min-height: 560px)");
const PAGES = [{ name: "chat" }, { name: "turns" }, { name: "game" }];

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function gameSheet(session, game, signal) {
  const chat = chatPanel(session, game);
  const turns = turnsPanel(game);
  const details = detailsPanel(session, game, signal);
  const panels = [chat.element, turns.element, details.element];
  const beside = h("aside", panels);
  const unread = h("span.unread", { hidden: true, "aria-hidden": "true" });
  const chatButton = iconButton("chat", "Chat", () => open("chat"), ".quiet");
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog.sheet", {
    "aria-label": "Chat, turns and details",
    onclick: ({ target }) => target === dialog && close(),
    onclose() {
      show(beside, panels);
      ignorePressesBriefly();
    },
  });
  let unreadLines = 0;

  const isChatInSight = () =>
    ROOM_BESIDE.matches || (dialog.open && dialog.dataset.page === "chat");

  /** @param {number} count */
  function setUnread(count) {
    unreadLines = count;
    unread.hidden = !count;
    unread.textContent = count > 9 ? "9+" : String(count);
    chatButton.setAttribute("aria-label", count ? `Chat, ${count} unread` : "Chat");
  }

  /** @param {{name: string}} page */
  function turnTo({ name }) {
    dialog.dataset.page = name;
    if (name === "chat") setUnread(0);
    chat.scrollToEnd();
  }

  /** @param {string} name */
  function open(name) {
    if (ROOM_BESIDE.matches || dialog.open || signal.aborted) return;
    const page = PAGES.find((each) => each.name === name);
    const tabs = choices("Page", PAGES, page, turnTo);
    show(
      dialog,
      h("div", h("header", tabs, iconButton("cross", "Close", close, ".quiet")), panels),
    );
    showModal(dialog);
    /** @type {HTMLElement} */ (tabs.querySelector(":checked")).focus();
    turnTo({ name });
    ignorePressesBriefly();
  }

  chatButton.append(unread);
  chatButton.hidden = session.chatIsOff;
  ROOM_BESIDE.addEventListener("change", close, { signal });
  return {
    element: [beside, dialog],
    buttons: h(
      "div.sheet-buttons",
      chatButton,
      iconButton("menu", "Menu", () => open("game"), ".quiet"),
    ),
    open,
    /** @param {() => void} onFocusLost */
    render(onFocusLost) {
      chat.render();
      turns.render();
      details.render(onFocusLost);
    },
    /** @param {Message} message */
    onEvent({ kind, player, text }) {
      const ends = kind === "OVER" || (kind === "OUT" && player === game.viewer);
      if (ends && !isChatInSight()) close();
      if (kind !== "CHAT" || player === session.account.name || isChatInSight()) return;
      setUnread(unreadLines + 1);
      // A pop-up would lead from one dialog into another.
      if (document.querySelector("dialog[open]")) return;
      toast(h("span.said", h("b", h("bdi", player)), ": ", h("bdi", text)), () => open("chat"));
    },
  };
}
