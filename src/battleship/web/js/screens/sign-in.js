// Where a sign-in link leads.

/** @import { Visit } from "../routes.js" */
import { errorCode, errorText } from "../components/messages.js";
import { signIn } from "../components/sign-in-dialog.js";
import { notice, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { same } from "../net/saved-names.js";
import { to } from "../routes.js";

/** @param {Visit} visit */
export function signInScreen({ session, signal }, name = "", secret = "") {
  const screen = h("div", notice("Signing in", "One moment."));
  const leave = () => signal.aborted || location.replace(to());

  async function proceed() {
    show(screen, notice("Signing in", "One moment."));
    try {
      await signIn(session, name, secret);
      leave();
    } catch (error) {
      const stale = errorCode(error) === "bad-token";
      const why = stale
        ? "This link has been used, or has lapsed. Make another on a device that has the name, or sign in with its recovery phrase."
        : errorText(error);
      show(screen, notice("Not signed in", why, toLobby(".primary")));
    }
  }

  session.online().then(() => {
    if (signal.aborted) return;
    // The secret leaves the address bar, and Back does not return to it.
    history.replaceState(null, "", to("sign-in"));
    const now = session.account.name;
    if (!secret) return leave();
    if (!now || same(now, name)) return proceed();
    const why = `This browser is ${now}, and will be signed out of that name.`;
    const yes = button(".primary", proceed, "Sign in");
    show(screen, notice(`Sign in as ${name}?`, why, toLobby(), yes));
  });
  return screen;
}
