// A link for another person or device: to copy, to send through the share sheet, or to scan.

/** @import { Client } from "../net/client.js" */
import { icon } from "../art/icons.js";
import { button, h, show, svg } from "../dom.js";
import { isOnlyLocal } from "../routes.js";
import { errorText } from "./messages.js";
import { copy } from "./widgets.js";

const QUIET_ZONE = 4;

/**
 * @param {Client} client
 * @param {string} url
 */
export function qrCode(client, url) {
  const element = h("div.qr");
  /** @param {string[]} rows */
  function draw(rows) {
    const side = rows.length + 2 * QUIET_ZONE;
    const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
    const runs = rows.flatMap((row, y) =>
      [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}Z`),
    );
    const picture = { viewBox, role: "img", "aria-label": "QR code of the link" };
    show(element, svg("svg", picture, svg("path", { d: runs.join("") })));
  }
  client.list(`QR ${url}`, "QR").then(
    ([{ rows }]) => draw(rows),
    (error) => show(element, errorText(error)),
  );
  return element;
}

/**
 * The link in a field, and the buttons that pass it on. The first button is the primary one.
 * @param {string} url
 * @param {string} label
 * @param {string} text what the share sheet sends with it
 */
export function linkToShare(url, label, text) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    readonly: true,
    value: url,
    "aria-label": label,
    onfocus: () => input.select(),
  });
  const copyIt = () => copy(url, "Link");
  const share = () =>
    navigator.share({ title: "Battleship", text, url }).catch(({ name }) => {
      // The sheet was closed, or is open already.
      if (name !== "AbortError" && name !== "InvalidStateError") copyIt();
    });
  const shares = "share" in navigator;
  return h(
    "div.joined.link-to-share",
    input,
    shares && button(".primary", share, icon("send"), "Share"),
    button(shares ? "" : ".primary", copyIt, icon("link"), "Copy link"),
  );
}

export const localOnlyHint = () =>
  isOnlyLocal()
    ? h(
        "p.hint",
        "This link works only on this machine. To let others in, start the server with ",
        h("code", "--host 0.0.0.0"),
        ".",
      )
    : null;

/** @type {(client: Client, url: string, label: string, text: string) => HTMLElement} */
export const sharePanel = (client, url, label, text) =>
  h("div.share-panel", localOnlyHint() ?? qrCode(client, url), linkToShare(url, label, text));
