/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { showError } from "../components/messages.js";
import { copyLink, player } from "../components/widgets.js";
import { button, h, showOnChange } from "../dom.js";
import { absolute, to } from "../routes.js";
// @ts-expect-error: the server writes this module
// biome-ignore lint/correctness/noUnresolvedImports: the server writes this module
import terminal from "../terminal.js";

/** @param {string} code */
function invitation(code) {
  const fragment = () => to("game", code);
  /** @type {HTMLInputElement} */
  const link = h("input", {
    readonly: true,
    value: absolute(fragment()),
    "aria-label": "Invitation link",
    onfocus: () => link.select(),
  });
  const local = /^(localhost|127\.|\[::1\])/.test(location.hostname);
  const server = `${terminal.tls ? "tls://" : ""}${location.hostname}:${terminal.port}`;
  return [
    h("div.joined", link, copyLink(".primary", "Copy link", fragment)),
    terminal.port &&
      h(
        "p.hint",
        "From a terminal: ",
        h("code", `battleship play --server ${server} --join ${code}`),
      ),
    local &&
      h(
        "p.hint",
        "This address works only on this machine. To let others in, start the server with ",
        h("code", "--host 0.0.0.0"),
        " and open it by its network address.",
      ),
  ];
}

/**
 * @param {Session} session
 * @param {Game} game
 */
export function waitingView(session, game) {
  const seats = h("ul.seats");
  const showSeats = showOnChange(seats);
  const rematch = session.entryCommand === "REMATCH";
  const queued = session.entryCommand?.startsWith("PLAY");
  const title = rematch
    ? "Waiting for an answer"
    : queued
      ? "Scanning for an opponent"
      : "Send this link to a friend";
  const cancel = () => session.leave().then(() => location.replace(to()), showError);
  const element = h(
    "section.card.waiting",
    h("div.sonar", { "aria-hidden": "true" }),
    h("h2", title),
    !rematch && invitation(game.code),
    seats,
    button("", cancel, game.me ? "Cancel" : "Stop watching"),
  );
  return {
    element,
    focus: () =>
      /** @type {HTMLElement | null} */ (element.querySelector(".primary"))?.focus({
        preventScroll: true,
      }),
    render() {
      const names = game.sides.map((side) => side.name);
      showSeats(names, () =>
        Array.from({ length: game.rules.players }, (_, seat) =>
          names[seat] ? h("li", player(names[seat])) : h("li.free", "Free seat"),
        ),
      );
    },
  };
}
