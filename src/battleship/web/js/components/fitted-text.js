// Words in a box of fixed size. The box never grows, so the boards never move under a finger.

const SCALES = [1, 0.9];
const LAST_RESORT = [0.8, 0.7, 0.6, 0.5];

/**
 * Gives a function that shows the first of some wordings that fits the element whole. The last is
 * made as small as it has to be.
 * @param {HTMLElement} element
 * @returns {(...wordings: string[]) => void}
 */
export function fittedText(element) {
  let shown = [""];

  /** @type {(text: string, scale: number) => boolean} */
  function tryOut(text, scale) {
    if (element.textContent !== text) element.textContent = text;
    element.style.setProperty("--scale", String(scale));
    return element.scrollHeight <= element.clientHeight + 1;
  }

  function fit() {
    if (shown.some((text) => SCALES.some((scale) => tryOut(text, scale)))) return;
    LAST_RESORT.some((scale) => tryOut(shown[shown.length - 1], scale));
  }

  element.classList.add("fitted");
  new ResizeObserver(fit).observe(element);
  return (...wordings) => {
    if (wordings.join("\n") === shown.join("\n")) return;
    shown = wordings;
    fit();
  };
}
