// Shows the view that the address names: #/VIEW?PARAMETERS.

import { problem, put } from "./dom.js";
import { showExplore } from "./explore.js";
import { showOpening } from "./opening.js";
import { showPlay } from "./play.js";
import { showReview } from "./review.js";
import { refreshStatus } from "./solver.js";
import { capital } from "./words.js";

const VIEWS = { play: showPlay, review: showReview, explore: showExplore, opening: showOpening };
const view = document.getElementById("view");
let shown, leaving;

async function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(VIEWS, path) ? path : "play";
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.title = `${capital(name)} · Goofspiel`;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#/${name}` ? "page" : null;
  try {
    if (name !== shown) await refreshStatus();
    signal.throwIfAborted();
    await VIEWS[name](view, Object.fromEntries(new URLSearchParams(query)), signal);
  } catch (error) {
    if (signal.aborted) return;
    put(view, problem(error.message));
  }
  // Where the control in use has gone, the keyboard goes on from the top of the view.
  if (shown && document.activeElement === document.body) view.focus({ preventScroll: true });
  if (shown && (shown !== name || name === "play")) scrollTo(0, 0);
  shown = name;
}

addEventListener("hashchange", route);
route();
