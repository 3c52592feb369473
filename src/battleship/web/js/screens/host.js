// The form that opens a tournament.

/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { nameField } from "../components/name-field.js";
import { field, serverForm } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { ofKind } from "../net/protocol.js";
import { setPhraseDue } from "../net/saved-names.js";
import { to } from "../routes.js";
import { settingsFields } from "../tournament/settings.js";

/** @param {Session} session */
function hostForm(session) {
  const { account } = session;
  const [name, settings] = [nameField(session), settingsFields(session)];

  async function open() {
    const words = settings.words();
    if (!account.isNamed && (await name.take())) setPhraseDue(true);
    const answer = await session.command(`HOST ${words}`);
    location.replace(to("tournament", ofKind("TOURNAMENT", answer)[0].code));
  }

  return serverForm(
    open,
    [!account.isNamed && field("Your name", name.input), settings.elements],
    h("button.button.primary", "Open the tournament"),
  );
}

/** @param {Visit} visit */
export function hostScreen({ session }) {
  const card = h("section.card");
  session.online().then(() => show(card, hostForm(session)));
  return h("div.page", h("h1", "Host a tournament"), card);
}
