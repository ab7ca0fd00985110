// What the browser remembers. It may refuse storage, or run out of it: the page then remembers until it is reloaded.

import { redraw } from "./view.js";

const PREFIX = "gops-1:"; // the number is the version of all that is stored

function memory(storageName) {
  const unsaved = new Map();
  return {
    remember(key, value) {
      try {
        window[storageName].setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
    recall(key) {
      try {
        return unsaved.has(key) ? unsaved.get(key) : JSON.parse(window[storageName].getItem(PREFIX + key));
      } catch {
        return null;
      }
    },
  };
}

/** For as long as this tab is open. */
export const tab = memory("sessionStorage");
/** For good, and shared by all tabs. */
export const browser = memory("localStorage");

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

addEventListener("storage", redraw);
