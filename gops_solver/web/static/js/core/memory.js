// What the browser remembers. It may refuse storage, or run out of it: the page then remembers until it is reloaded.

import { redraw } from "./view.js";

const PREFIX = "gops-1:"; // the number is the version of all that is stored

function memory(storageName) {
  const unsaved = new Map();
  const parsed = new Map(); // by key, the last text and its value: the games may be megabytes, and each redraw asks

  /** Whether the browser took it. */
  function store(key, value) {
    try {
      window[storageName].setItem(PREFIX + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  function remember(key, value) {
    if (store(key, value)) unsaved.delete(key);
    else unsaved.set(key, value);
  }

  function recall(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      const text = window[storageName].getItem(PREFIX + key);
      if (parsed.get(key)?.text !== text) parsed.set(key, { text, value: JSON.parse(text) });
      return parsed.get(key).value;
    } catch {
      return null;
    }
  }

  return { store, remember, recall };
}

/** For as long as this tab is open. */
export const tab = memory("sessionStorage");
/** For good, and shared by all tabs. */
export const browser = memory("localStorage");

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

addEventListener("storage", redraw);
