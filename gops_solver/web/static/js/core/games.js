// The games played or followed in this browser, oldest first. They outlast the tab and the server.

import { browser, tab } from "./memory.js";
import { redraw, useLayoutEffect } from "./view.js";

const MOST_KEPT = 1000; // together they must fit in one upload

export const keptGames = () => browser.recall("games") ?? [];
export const hasRounds = (game) => game.rounds > 0;
export const recordsOf = (games) => games.map((game) => game.record).join("");

function keep(game) {
  const games = keptGames();
  const at = games.findIndex(({ id }) => id === game.id);
  if (game.over && !games[at]?.over) tab.remember("address of review", null); // the Review tab now leads to this game
  browser.remember("games", at < 0 ? [...games, game].slice(-MOST_KEPT) : games.with(at, game));
  redraw();
}

/** Keep a game as the server last gave it. `place` has its `id`, its `view` and the `address` that resumes it. */
export function useKept(game, place) {
  const kept = game && {
    ...place,
    rules: game.rules,
    scores: game.scores,
    rounds: game.history.length,
    over: !game.position,
    record: game.record,
  };
  useLayoutEffect(() => {
    if (kept) keep(kept);
  }, [JSON.stringify(kept)]);
}

export function forgetGames() {
  browser.remember("games", []);
  redraw();
}
