// The field in which a new name is typed.

/** @import { Session } from "../net/session.js" */
import { button, h } from "../dom.js";
import { onRefusal, Refusal } from "../net/connection.js";
import { openSignIn } from "./sign-in-dialog.js";

const MOST_LETTERS = 32;

const SECRET = /[0-9a-f]{32}|^([a-z]{3,}[- ]+){4}[a-z]{3,}$/i;

/** @param {Session} session */
export function nameField(session, { required = true, value = "" } = {}) {
  // With no `maxlength`, so that a pasted token or link is recognised, and not cut short.
  const input = h("input", {
    required,
    value,
    autocapitalize: "off",
    autocomplete: "nickname",
    spellcheck: "false",
  });
  /** @param {string} why */
  const refuse = (why) => {
    input.focus();
    throw new Refusal("bad-name", why);
  };
  // On a phone, a game's screen has no header from which to sign in.
  const offer = button(
    ".small",
    () => {
      offer.remove();
      openSignIn(session, input.value.trim());
    },
    "Sign in with your phrase",
  );
  function taken() {
    if (!input.closest("dialog")) input.closest("label")?.after(offer);
    refuse("that name is taken, or looks like one that is. If it is yours, sign in");
  }
  return {
    input,
    /** Whether a name was typed, and so has been taken. Rejects with a `Refusal`. */
    async take() {
      const name = input.value.trim();
      offer.remove();
      if (!name && !required) return false;
      if (SECRET.test(name))
        refuse("that looks like your secret token or phrase, and names are public");
      if (!name || [...name].length > MOST_LETTERS)
        refuse(`A name has 1 to ${MOST_LETTERS} letters`);
      if (/\s/.test(name)) refuse(`A name is one word: try ${name.replace(/\s+/g, "_")}`);
      await session.takeName(name).catch(onRefusal(["name-taken"], taken));
      return true;
    },
  };
}
