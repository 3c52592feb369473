// A bot on a bare socket: node bare_bot.js [PORT [HOST]]. It plays one game.

const net = require("node:net");
const readline = require("node:readline");

const LENGTHS = { 1: 2, 2: 3, 3: 3, 4: 4, 5: 5 };
const CELLS = [...Array(100).keys()];

const below = (limit) => Math.floor(Math.random() * limit);
const row = (cell) => Math.floor(cell / 10);
const distance = (a, b) => Math.abs(row(a) - row(b)) + Math.abs((a % 10) - (b % 10));

function place() {
  const board = Array(100).fill("0");
  for (const [ship, length] of Object.entries(LENGTHS)) {
    while (!board.includes(ship)) {
      const [along, aside] = below(2) ? [1, 10] : [10, 1];
      const bow = below(10) * aside + below(11 - length) * along;
      const cells = Array.from({ length }, (_, n) => bow + n * along);
      if (cells.every((cell) => board[cell] === "0")) {
        for (const cell of cells) board[cell] = ship;
      }
    }
  }
  return board.join("");
}

// Beside a hit if there is one, or else anywhere.
function fire(board) {
  const unshot = CELLS.filter((cell) => board[cell] === "0");
  const hits = CELLS.filter((cell) => board[cell] === "X");
  const beside = unshot.filter((cell) => hits.some((hit) => distance(cell, hit) === 1));
  const choices = beside.length ? beside : unshot;
  return choices[below(choices.length)];
}

const [port = process.env.BATTLESHIP_PORT ?? 4000, host = "127.0.0.1"] = process.argv.slice(2);
const server = net.connect(Number(port), host);
readline.createInterface({ input: server }).on("line", (request) => {
  if (request === "GameOver") server.end();
  else server.write(`${request === "Board request" ? place() : fire(request)}\n`);
});
