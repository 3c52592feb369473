// A Battleship bot. To make it yours, change fire and place.
//
// It reads a request from standard input, and prints its answer to standard output. So print
// anything else to standard error: console.error("thinking").
//
// Cells are numbered from 0, row by row: the cell at a row and a column is row * COLS + column.

const WORDS = process.env.BATTLESHIP_RULES ?? "size=10x10 fleet=2,3,3,4,5 touch=yes";
const RULES = Object.fromEntries(WORDS.split(" ").map((word) => word.split("=")));
const [ROWS, COLS] = RULES.size.split("x").map(Number);
const LENGTHS = RULES.fleet.split(",").map((ship) => Number(ship.split(":").pop()));
const GAP = RULES.touch === "yes" ? 0 : 1; // cells of water between ships
const IDS = "123456789abcdefghijklmnopqrstuvwxyz";

const below = (limit) => Math.floor(Math.random() * limit);

// The cell to fire at. The board has 0 for not shot, - for a miss, X for a hit, S for sunk.
function fire(board) {
  const unshot = [...Array(board.length).keys()].filter((cell) => board[cell] === "0");
  return unshot[below(unshot.length)]; // A better bot would fire beside an X.
}

// Your fleet: for each cell, 0 for water or the id of a ship.
function place() {
  while (true) {
    const fleet = Array(ROWS * COLS).fill("0");
    if (LENGTHS.every((length, ship) => addShip(fleet, IDS[ship], length))) return fleet.join("");
  }
}

// Put a ship anywhere. False if no room was found.
function addShip(fleet, id, length) {
  for (let tries = 0; tries < 1000; tries++) {
    const [height, width] = below(2) ? [1, length] : [length, 1];
    const [top, left] = [below(ROWS), below(COLS)];
    if (top + height > ROWS || left + width > COLS) continue;
    const around = rectangle(top - GAP, left - GAP, height + 2 * GAP, width + 2 * GAP);
    if (around.every((cell) => fleet[cell] === "0")) {
      for (const cell of rectangle(top, left, height, width)) fleet[cell] = id;
      return true;
    }
  }
  return false;
}

// Its cells, as far as they are on the board.
function rectangle(top, left, height, width) {
  const cells = [];
  for (let row = Math.max(top, 0); row < Math.min(top + height, ROWS); row++) {
    for (let col = Math.max(left, 0); col < Math.min(left + width, COLS); col++) {
      cells.push(row * COLS + col);
    }
  }
  return cells;
}

import("node:readline").then((readline) => {
  readline.createInterface({ input: process.stdin }).on("line", (request) => {
    if (request === "GameOver") return; // It needs no answer: another game may follow.
    console.log(String(request === "Board request" ? place() : fire(request)));
  });
});
