// Plays back the games in #games. Side 0 is on the left, and a shot is [side, index, cell's name].

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const [replay, slider] = [byId("replay"), byId("shot")];
const figures = replay.querySelectorAll("figure");
const MARKS = { miss: "•", hit: "✕", sunk: "✕" };
let game;
let timer = null;

function box(className, text = "") {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

function chooseGame() {
  game = games[byId("game").selectedIndex];
  replay.style.setProperty("--rows", game.rows + 1);
  replay.style.setProperty("--cols", game.cols + 1);
  slider.max = game.shots.length;
  if (byId("code")) byId("code").textContent = game.code;
  pauseAt(0);
}

// What has become of one side's cells after these shots, and how many ships it has left.
function damage(side, shots) {
  const fleet = [...game.fleets[side]];
  const shot = new Set(shots.filter(([shooter]) => shooter !== side).map(([, index]) => index));
  const afloat = new Set(fleet.filter((ship, index) => ship !== "0" && !shot.has(index)));
  const cells = fleet.map((ship, index) => {
    if (!shot.has(index)) return ship !== "0" && byId("ships").checked ? "ship" : "water";
    if (ship === "0") return "miss";
    return afloat.has(ship) ? "hit" : "sunk";
  });
  return { cells, afloat: afloat.size };
}

// Only a ship's outline is drawn, so that two which touch can be told apart.
function joinToShip(cell, fleet, index) {
  const steps = { Top: -game.cols, Bottom: game.cols, Left: -1, Right: 1 };
  for (const [edge, step] of Object.entries(steps)) {
    if (fleet[index + step] === fleet[index]) cell.style[`border${edge}Color`] = "transparent";
  }
}

function drawSide(side, { cells, afloat }, lastIndex) {
  const boxes = [box("label")];
  for (let col = 0; col < game.cols; col++) boxes.push(box("label", String.fromCharCode(65 + col)));
  cells.forEach((state, index) => {
    if (index % game.cols === 0) boxes.push(box("label", index / game.cols));
    boxes.push(box(index === lastIndex ? `${state} last` : state, MARKS[state]));
    if (state === "ship" || state === "sunk") joinToShip(boxes.at(-1), game.fleets[side], index);
  });
  const figure = figures[side];
  figure.querySelector("bdi").textContent = game.names[side];
  figure.querySelector("small").textContent = `${afloat} afloat`;
  figure.querySelector(".waters").ariaLabel = `The fleet of ${game.names[side]}`;
  figure.querySelector(".waters").replaceChildren(...boxes);
}

function draw() {
  const shots = game.shots.slice(0, slider.valueAsNumber);
  const [shooter, index, cell] = shots.at(-1) ?? [];
  const sides = [damage(0, shots), damage(1, shots)];
  for (const side of [0, 1]) drawSide(side, sides[side], side === 1 - shooter ? index : null);
  const story = byId("story");
  if (isOver()) story.textContent = game.ending;
  else if (!cell) story.textContent = `${game.names[game.shots[0][0]]} fires first.`;
  else story.textContent = `${game.names[shooter]} fires at ${cell}: ${sides[1 - shooter].cells[index]}.`;
  story.classList.toggle("over", isOver());
}

function isOver() {
  return slider.valueAsNumber === game.shots.length;
}

function pauseAt(shot) {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
  slider.value = shot;
  draw();
}

function playOn() {
  slider.stepUp();
  if (isOver()) return pauseAt(slider.value);
  draw();
  byId("play").textContent = "Pause";
  timer = setTimeout(playOn, 1000 / byId("speed").value);
}

function playOrPause() {
  if (timer) return pauseAt(slider.value);
  if (isOver()) slider.value = 0;
  playOn();
}

const step = (shots) => pauseAt(slider.valueAsNumber + shots);

byId("game").onchange = chooseGame;
byId("play").onclick = playOrPause;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("ships").onchange = draw;
slider.oninput = () => step(0);
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : replay.requestFullscreen();

// Elsewhere these keys scroll the page. A presenter's clicker sends PageUp and PageDown.
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
document.onkeydown = (event) => {
  const fillsScreen = document.fullscreenElement || document.body.classList.contains("final");
  if (!fillsScreen || event.altKey || event.target.matches("select, input")) return;
  if (event.key in KEYS) step(KEYS[event.key]);
  else if (event.key === " " && !event.target.matches("button, summary")) playOrPause();
  else return;
  event.preventDefault();
};

chooseGame();
