// Building elements. Children that are strings become text, so nothing is ever read as markup.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/**
 * @typedef {{[Type in keyof HTMLElementEventMap as `on${Type}`]?:
 *   (event: HTMLElementEventMap[Type]) => unknown} & Record<string, unknown>} Attributes
 */
/**
 * The type of element that a selector such as `input.wide` builds.
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? Built<Tag>
 *   : Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector]
 *   : HTMLElement} Built
 */

/** @type {(create: (tag: string) => HTMLElement | SVGElement) => (...parts: any[]) => any} */
const builder =
  (create) =>
  (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    const element = create(tag);
    if (classes.length) element.classList.add(...classes);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name.startsWith("--")) element.style.setProperty(name, value);
      else if (value !== false && value !== null && value !== undefined) {
        element.setAttribute(name, value === true ? "" : value);
      }
    }
    show(element, children);
    return element;
  };

/**
 * `h("p.note", {role: "status"}, "text", child)`. Attributes may be `onevent` or `--variable`.
 * @type {<Selector extends string>(
 *   selector: Selector, first?: Attributes | Child, ...children: Children) => Built<Selector>}
 */
export const h = builder((tag) => document.createElement(tag));
/** @type {(selector: string, first?: Attributes | Child, ...children: Children) => SVGElement} */
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** @type {(child: Child) => (Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/**
 * Replace the children. Lists are flattened, and `null` and `false` are left out.
 * @param {Element} element
 * @param {Children} children
 */
export function show(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/**
 * A `show` that acts only when its key has changed, and so leaves focus and animations alone.
 * @param {Element} element
 * @returns {(key: unknown, build: () => Child) => void}
 */
export function showOnChange(element) {
  /** @type {string | undefined} */
  let shown;
  return (key, build) => {
    const text = JSON.stringify(key);
    if (text !== shown) show(element, build());
    shown = text;
  };
}

/**
 * An element that index.html is known to have.
 * @param {string} selector
 */
export const pageElement = (selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(classes: string, d: string) => SVGElement} */
export const path = (classes, d) => svg(`path.${classes}`, { d });

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

/**
 * @param {string} classes such as `.primary.small`, or none
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Children} children
 * @returns {HTMLButtonElement}
 */
export const button = (classes, onclick, ...children) =>
  h(`button.button${classes}`, { type: "button", onclick }, children);

/**
 * The lifetime of a part of something: it can be aborted alone, and is when the whole is.
 * @param {AbortSignal} whole
 */
export function partOf(whole) {
  const part = new AbortController();
  if (whole.aborted) part.abort();
  whole.addEventListener("abort", () => part.abort(), { signal: part.signal });
  return part;
}
