// News of the game for the ears: words for a screen reader, and a sound.

import { counted, describeOut, describeOutcome, describeShots } from "../model/wording.js";
import { announce } from "../parts/messages.js";
import { play } from "../sound.js";

export function narrate(game, message) {
  const other = message.player !== game.viewer;
  switch (message.kind) {
    case "GAME":
      play("begin");

      break;
    case "READY":
      announce(`${message.player} is ready.`);
      break;
    case "SHOT":
      announce(describeShots(game, [message]));
      break;
    case "TURN":
      if (other) break;
      if (game.lastShots[0]?.player !== game.viewer) play("turn");
      announce(message.shots > 1 ? `Your turn: ${counted(message.shots, "shot")}.` : "Your turn.");
      break;
    case "OUT":
      announce(describeOut(game, message));
      break;
    case "OVER": {
      const { title, why } = describeOutcome(game);
      play(game.me?.out ? "defeat" : "victory");
      announce(`${title}. ${why}`);
      break;
    }
    case "CHAT":
      if (other) play("chat");
      break;
    case "REMATCH":
      play("chat");
      announce(`${message.player} wants a rematch.`);
      break;
    case "AWAY":
    case "BACK":
      if (other) announce(`${message.player} is ${message.kind.toLowerCase()}.`);
      break;
  }
}
