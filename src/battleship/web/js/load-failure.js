// Says so when the page has not come whole. The server puts this inside index.html, so that it
// needs no other file, and it is written so that an old browser can run it too.

{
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
