// The field in which a new name is typed.

/** @import { Session } from "../net/session.js" */
import { h } from "../dom.js";
import { onRefusal, Refusal } from "../net/connection.js";

const MOST_LETTERS = 32;

/** @param {string} text */
export const holdsToken = (text) => /[0-9a-f]{32}/i.test(text);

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
  return {
    input,
    /** Whether a name was typed, and so has been taken. Rejects with a `Refusal`. */
    async take() {
      const name = input.value.trim();
      if (!name && !required) return false;
      if (holdsToken(name)) refuse("that looks like your secret token, and names are public");
      if (!name || [...name].length > MOST_LETTERS)
        refuse(`A name has 1 to ${MOST_LETTERS} letters`);
      if (/\s/.test(name)) refuse(`A name is one word: try ${name.replace(/\s+/g, "_")}`);
      const taken = () =>
        refuse(
          "that name is taken, or looks like one that is. If it is yours, open its sign-in link",
        );
      await session.takeName(name).catch(onRefusal(["name-taken"], taken));
      return true;
    },
  };
}
