// What the browser remembers. Where storage is forbidden or full, it lasts as long as the page.

// Servers under different paths of one site share its storage, and must not share tokens.
const PREFIX = `battleship:${new URL(".", location.href).pathname}:`;

/** @param {() => Storage} storage */
function jsonStorage(storage) {
  const unsaved = new Map();
  return {
    /** @param {string} key */
    get(key) {
      if (unsaved.has(key)) return unsaved.get(key);
      try {
        return JSON.parse(storage().getItem(PREFIX + key) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * @param {string} key
     * @param {unknown} value
     */
    set(key, value) {
      try {
        storage().setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const browserStorage = jsonStorage(() => localStorage);
export const tabStorage = jsonStorage(() => sessionStorage);
