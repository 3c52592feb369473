// Building elements. Children that are strings become text, so nothing is ever read as markup.

function fill(element, classes, attributes, children) {
  element.classList.add(...classes);
  if (!classes.length) element.removeAttribute("class");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  show(element, children);
  return element;
}

const builder =
  (create) =>
  (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    return fill(create(tag), classes, attributes, children);
  };

/** `h("p.note", {role: "status"}, "text", child)`. Attributes may be `onevent` or `--variable`. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Replace the children. Lists are flattened, and `null` and `false` are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** A `show` that acts only when its key has changed, and so leaves focus and animations alone. */
export function showOnChange(element) {
  let shown;
  return (key, build) => {
    const text = JSON.stringify(key);
    if (text !== shown) show(element, build());
    shown = text;
  };
}

export const path = (classes, d) => svg(`path.${classes}`, { d });
export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

export const button = (classes, onclick, ...children) =>
  h(`button.button${classes}`, { type: "button", onclick }, children);
