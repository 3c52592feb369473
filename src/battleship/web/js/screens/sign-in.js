// Where a sign-in link leads.

/** @import { Visit } from "../routes.js" */
import { errorCode, errorText } from "../components/messages.js";
import { signIn } from "../components/name-dialog.js";
import { notice, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { same } from "../net/saved-names.js";
import { to } from "../routes.js";

/** @param {Visit} visit */
export function signInScreen({ session, signal }, name = "", token = "") {
  const screen = h("div", notice("Signing in", "One moment."));
  const leave = () => signal.aborted || location.replace(to());

  async function proceed() {
    show(screen, notice("Signing in", "One moment."));
    try {
      await signIn(session, { name, token });
      leave();
    } catch (error) {
      const stale = errorCode(error) === "bad-token";
      const why = stale ? "This link does not work, or no longer does." : errorText(error);
      show(screen, notice("Not signed in", why, toLobby(".primary")));
    }
  }

  session.online().then(() => {
    if (signal.aborted) return;
    // The secret leaves the address bar, and Back does not return to it.
    history.replaceState(null, "", to("sign-in"));
    const now = session.account.name;
    if (!token) return leave();
    if (!now || same(now, name)) return proceed();
    const why = `This browser is ${now}, and will forget that name.`;
    const yes = button(".primary", proceed, "Sign in");
    show(screen, notice(`Sign in as ${name}?`, why, toLobby(), yes));
  });
  return screen;
}
