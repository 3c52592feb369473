// Says so when the browser is too old, or the page has not come whole. The server puts this inside
// index.html, so that it needs no other file, and it is written so that an old browser can run it.

// Of all that the page needs, these came last to Chrome, to Safari and to Firefox.
if (!("toSorted" in [] && CSS.supports("width: 1cqw") && CSS.supports("selector(:has(a))"))) {
  document.documentElement.className = "too-old";
  addEventListener("DOMContentLoaded", () => {
    for (const part of Array.from(document.body.children)) {
      if (part instanceof HTMLElement) part.hidden = part.id !== "too-old";
    }
  });
} else {
  const PATIENCE = 15000;
  let fileLost = false;

  const check = () => {
    const notice = document.getElementById("load-failure");
    const started = !document.querySelector("main > noscript");
    if (notice) notice.hidden = started && !fileLost;
  };
  const timer = setTimeout(check, PATIENCE);

  addEventListener(
    "error",
    ({ target }) => {
      const needed = "script, link[rel=stylesheet]";
      if (target instanceof Element && target.matches(needed)) fileLost = true;
    },
    true,
  );
  addEventListener("load", () => {
    clearTimeout(timer);
    check();
  });
  // A link would drop the game's code from the address.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("#load-failure button")) location.reload();
  });
}
