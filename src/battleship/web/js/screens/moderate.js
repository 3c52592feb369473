// The moderator's page. The server checks the right at each command, whatever is shown here.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { errorText } from "../components/messages.js";
import { pagedList } from "../components/paged-list.js";
import { sharePanel } from "../components/sharing.js";
import {
  actionButton,
  closeButton,
  field,
  form,
  notice,
  openDialog,
  playerLink,
  serverForm,
  toLobby,
} from "../components/widgets.js";
import { button, h, show, showOnChange } from "../dom.js";
import { counted, describeDate } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { absolute, to } from "../routes.js";

const PAGE = 100;
const MARKS = [
  { mark: "silenced", on: "silence", off: "unsilence", label: "Silenced: cannot chat" },
  { mark: "unranked", on: "unrank", off: "rerank", label: "Out of the ranking" },
  { mark: "banned", on: "ban", off: "unban", label: "Banned: cannot sign in" },
];

/** @type {(session: Session, name: string) => Promise<void>} */
async function showLink(session, name) {
  const [{ secret }] = ofKind("LINK", await session.command(`MODERATE link ${name}`));
  openDialog(
    `A way back for ${name}`,
    h(
      "p",
      "It works once, within an hour. It signs that name out everywhere else, and cancels its recovery phrase. Show it only to them.",
    ),
    sharePanel(
      session,
      absolute(to("sign-in", name, secret)),
      "Sign-in link",
      `Sign in as ${name}`,
    ),
    h("div.actions", closeButton("Done")),
  );
}

/**
 * @param {Session} session
 * @param {Message} line their PLAYER line, which is kept up to date
 * @param {() => void} onchange
 */
function manage(session, line, onchange) {
  const name = h("input", { required: true, value: line.player, autocapitalize: "off" });
  const boxes = MARKS.map(({ mark }) =>
    h("input", { type: "checkbox", checked: line.marks.includes(mark) }),
  );

  /** @param {string} words */
  async function act(words) {
    Object.assign(line, ofKind("PLAYER", await session.command(`MODERATE ${words}`))[0]);
    onchange();
  }

  async function save() {
    const newName = name.value.trim().replace(/\s+/g, "_");
    if (newName !== line.player) await act(`rename ${line.player} ${newName}`);
    for (const [at, { mark, on, off }] of MARKS.entries()) {
      const { checked } = boxes[at];
      if (checked !== line.marks.includes(mark)) await act(`${checked ? on : off} ${line.player}`);
    }
    dialog.close();
  }

  const dialog = openDialog(
    line.player,
    serverForm(
      save,
      [
        field("Name, everywhere", name),
        h(
          "div",
          MARKS.map(({ label }, at) => h("label.check", boxes[at], label)),
        ),
        actionButton("", () => showLink(session, line.player), "Make a link for a lost name"),
      ],
      [closeButton("Cancel"), h("button.button.primary", "Save")],
    ),
  );
}

/** @type {(session: Session, line: Message, onchange: () => void) => HTMLElement} */
function playerRow(session, line, onchange) {
  const about = h("div");
  const open = button(".small", () => manage(session, line, changed), "Manage");

  function draw() {
    const { player, created, games, online, marks } = line;
    const facts = [online && "online", counted(games, "game"), `since ${describeDate(created)}`];
    const hint = h("p.hint", facts.filter(Boolean).join(" · "));
    show(about, playerLink(player), marks.length > 0 && h("p.problem", marks.join(", ")), hint);
    open.ariaLabel = `Manage ${player}`;
  }

  function changed() {
    draw();
    onchange();
  }

  draw();
  return h("li", about, !line.marks.includes("moderator") && open);
}

/** @param {Message} act */
const actRow = ({ time, who, act, player, text }) =>
  h(
    "li",
    h(
      "div",
      h("p", `${who ?? "The operator"}: ${act} ${player} ${text}`),
      h("p.hint", describeDate(time)),
    ),
  );

/** @type {(session: Session, text: string) => HTMLElement} */
function moderatorsPage(session, text) {
  const acts = h("ul.rows");
  const search = h("input", {
    type: "search",
    value: text,
    placeholder: "Name, or banned",
    "aria-label": "Player",
    pattern: "\\s*[^\\s=\\/]*\\s*",
    maxlength: 32,
  });
  const find = () => location.assign(to("moderate", search.value.trim()));
  const loadActs = () =>
    session.list("ACTS", "ACT").then(
      (lines) => show(acts, lines.map(actRow), !lines.length && h("li.empty", "Nothing yet.")),
      (error) => show(acts, h("li.empty", errorText(error))),
    );
  loadActs();
  return h(
    "div.page",
    h("header", h("h1", "Players"), form(".joined", find, search, h("button.button", "Find"))),
    pagedList({
      size: PAGE,
      label: "More players",
      next: (rows) => session.list(`PLAYERS ${text} skip=${rows.length}`, "PLAYER"),
      draw: (rows) =>
        h(
          "ul.rows",
          rows.map((line) => playerRow(session, line, loadActs)),
          !rows.length && h("li.empty", "Nobody."),
        ),
    }),
    h("section.card.stack", h("h2", "What has been done"), acts),
  );
}

/** @param {Visit} visit */
export function moderateScreen({ session, signal }, text = "") {
  const screen = h("div");
  const showPage = showOnChange(screen);
  const why = "Whoever runs this server appoints them.";

  function render() {
    if (session.state !== "online") return;
    const { moderator } = session.account;
    showPage([moderator], () =>
      moderator
        ? moderatorsPage(session, text)
        : notice("For moderators", why, toLobby(".primary")),
    );
  }

  session.on("change", render, signal);
  session.online().then(render);
  return screen;
}
