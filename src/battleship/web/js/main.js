// Starts the page, and shows the screen that the address names.

import { callToGames } from "./calls.js";
/** @import { Child } from "./dom.js" */
/** @import { Visit } from "./routes.js" */
import { startHeader } from "./components/header.js";
import { errorText, toast } from "./components/messages.js";
import { followNudges } from "./components/nudges.js";
import { forgetLists } from "./components/paged-list.js";
import { notice, toLobby } from "./components/widgets.js";
import { pageElement, show } from "./dom.js";
import { Session } from "./net/session.js";
import { currentRoute, SOCKET_URL } from "./routes.js";
import { gameScreen } from "./screens/game.js";
import { historyScreen } from "./screens/history.js";
import { hostScreen } from "./screens/host.js";
import { lobbyScreen } from "./screens/lobby.js";
import { moderateScreen } from "./screens/moderate.js";
import { passwordScreen } from "./screens/password.js";
import { projectorScreen } from "./screens/projector.js";
import { rankingScreen } from "./screens/ranking.js";
import { replayScreen } from "./screens/replay.js";
import { reviewScreen } from "./screens/review.js";
import { signInScreen } from "./screens/sign-in.js";
import { tournamentScreen } from "./screens/tournament.js";
import { tournamentsScreen } from "./screens/tournaments.js";
import { setTitle } from "./title.js";

/** @type {Record<string, (visit: Visit, ...parts: string[]) => Child>} */
const SCREENS = {
  "": lobbyScreen,
  game: gameScreen,
  watch: gameScreen,
  ranking: rankingScreen,
  history: historyScreen,
  replay: replayScreen,
  review: reviewScreen,
  "sign-in": signInScreen,
  tournament: tournamentScreen,
  tournaments: tournamentsScreen,
  host: hostScreen,
  projector: projectorScreen,
  moderate: moderateScreen,
  password: passwordScreen,
  lost: () => notice("Uncharted waters", "There is no such page.", toLobby(".primary")),
};

// Before it connects, so that no seat is taken and no sign-in link spent. See load-failure.js.
if (document.documentElement.matches(".too-old")) throw new Error("This browser is too old.");

const session = new Session(SOCKET_URL);
const main = pageElement("main");
/** @type {AbortController | null} */
let visit = null;
let locked = false;

function navigate() {
  locked = session.state === "locked" || (locked && session.state !== "online");
  const [name, ...parts] = locked ? ["password"] : (currentRoute() ?? ["lost"]);
  const first = !visit;
  visit?.abort();
  visit = new AbortController();

  const inGame = SCREENS[name] === gameScreen;
  if (!inGame && !first && !locked) session.stopWatching().catch(errorText);
  setTitle("");

  show(main, SCREENS[name]({ session, name, signal: visit.signal }, ...parts));
  if (!first) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

session.on("notice", toast);
session.on("left", () => {
  forgetLists();
  pageElement("#announcer").replaceChildren();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (currentRoute()?.[0]) navigate(); // the lobby follows the name by itself
});
session.on("change", () => session.state === (locked ? "online" : "locked") && navigate());
callToGames(session);
followNudges(session);
addEventListener("hashchange", navigate);
startHeader(session);
navigate();
