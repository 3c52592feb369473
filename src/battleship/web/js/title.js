// The tab's title. A game that needs the player comes first, unless they are looking at one.

let [screen, call] = ["", ""];

function update() {
  const text = document.hidden ? call || screen : screen || call;
  document.title = text ? `${text} · Battleship` : "Battleship";
}

/** @param {string} text what the screen shows */
export function setTitle(text) {
  screen = text;
  update();
}

/** @param {string} text what the player is wanted for, such as "Your turn" */
export function setCall(text) {
  call = text;
  update();
}

document.addEventListener("visibilitychange", update);
