// Starts the page, and shows the screen that the address names.

/** @import { Child } from "./dom.js" */
/** @import { Visit } from "./routes.js" */
import { startHeader } from "./components/header.js";
import { errorText, toast } from "./components/messages.js";
import { callToGames } from "./components/reminders.js";
import { notice, toLobby } from "./components/widgets.js";
import { pageElement, show } from "./dom.js";
import { Session } from "./net/session.js";
import { currentRoute } from "./routes.js";
import { gameScreen } from "./screens/game.js";
import { historyScreen } from "./screens/history.js";
import { lobbyScreen } from "./screens/lobby.js";
import { rankingScreen } from "./screens/ranking.js";
import { replayScreen } from "./screens/replay.js";
import { signInScreen } from "./screens/sign-in.js";
import { setTitle } from "./title.js";

/** @type {Record<string, (visit: Visit, ...parts: string[]) => Child>} */
const SCREENS = {
  "": lobbyScreen,
  game: gameScreen,
  watch: gameScreen,
  ranking: rankingScreen,
  history: historyScreen,
  replay: replayScreen,
  "sign-in": signInScreen,
  lost: () => notice("Uncharted waters", "There is no such page.", toLobby(".primary")),
};

const session = new Session(new URL("ws", location.href).href.replace(/^http/, "ws"));
const main = pageElement("main");
/** @type {AbortController | null} */
let visit = null;

function navigate() {
  const [name, ...parts] = currentRoute() ?? ["lost"];
  const first = !visit;
  visit?.abort();
  visit = new AbortController();

  const inGame = SCREENS[name] === gameScreen;
  if (!inGame && !first) session.stopWatching().catch(errorText);
  setTitle("");

  show(main, SCREENS[name]({ session, name, signal: visit.signal }, ...parts));
  if (!first) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

session.on("notice", toast);
callToGames(session);
addEventListener("hashchange", navigate);
startHeader(session);
navigate();
