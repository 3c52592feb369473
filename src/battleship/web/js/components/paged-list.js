// A list that comes a page at a time. Back and Forward find it as it was left.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
import { button, h, show } from "../dom.js";
import { errorText } from "./messages.js";

const MOST_REMEMBERED = 10;
/** @type {Map<number, {rows: Message[], more: boolean, scroll: number}>} */
const remembered = new Map();

export const forgetLists = () => remembered.clear();

/** What is kept for this entry of the browser's history. */
function memory() {
  const known = remembered.get(history.state?.list);
  if (known) return known;
  const [list, fresh] = [Math.random(), { rows: [], more: true, scroll: 0 }];
  history.replaceState({ ...history.state, list }, "");
  remembered.set(list, fresh);
  for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
  return fresh;
}

/**
 * @param {object} list
 * @param {number} list.size the rows of a full page
 * @param {string} list.label of the button for the next page
 * @param {(rows: Message[]) => Promise<Message[]>} list.next the page after these rows
 * @param {(rows: Message[]) => Child} list.draw
 */
export function pagedList({ size, label, next, draw }) {
  const kept = memory();
  const [body, problem] = [h("div"), h("p.empty")];
  const more = button(".more", load, label);

  function render() {
    show(body, draw(kept.rows));
    more.hidden = !kept.more;
  }

  async function load() {
    more.hidden = true;
    try {
      const page = await next(kept.rows);
      Object.assign(kept, { rows: [...kept.rows, ...page], more: page.length === size });
      render();
    } catch (error) {
      problem.textContent = errorText(error);
    }
  }

  if (kept.rows.length) {
    render();
    requestAnimationFrame(() => scrollTo(0, kept.scroll));
  } else {
    load();
  }
  const onclick = () => Object.assign(kept, { scroll: scrollY });
  return h("section.card", { onclick }, body, problem, more);
}
