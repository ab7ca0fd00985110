// The games played or followed in this browser, oldest first. They outlast the tab and the server, and none is ever
// dropped to make room: those that the browser will not store are held here, and a notice offers them as a file.

import { browser, tab } from "./memory.js";
import { redraw, useLayoutEffect } from "./view.js";

const unstored = new Map();

export function keptGames() {
  const stored = (browser.recall("games") ?? []).map((game) => [game.id, game]);
  return [...new Map([...stored, ...unstored]).values()];
}

export const hasUnstoredGames = () => [...unstored.values()].some((game) => hasRounds(game) || game.uncounted);
export const hasRounds = (game) => game.rounds > 0;
export const recordsOf = (games) => games.map((game) => game.record).join("");

function keep(news) {
  const before = keptGames().find(({ id }) => id === news.id);
  if (news.over && !before?.over) tab.remember("address of review", null); // the Review tab now leads to this game
  unstored.set(news.id, { scores: [0, 0], rounds: 0, record: "", ...before, ...news });
  if (browser.store("games", keptGames())) unstored.clear();
  redraw();
}

/** What is kept of a game as the server gives it. */
export const summaryOf = ({ rules, scores, history, position, record }) => ({
  rules,
  scores,
  rounds: history.length,
  over: !position,
  record,
  uncounted: false,
});

/** Keep these fields of a game, if there are any. They include its `id`, its `view` and the `address` that resumes it. */
export function useKept(news) {
  useLayoutEffect(() => {
    if (news) keep(news);
  }, [JSON.stringify(news)]);
}

export function forgetGames() {
  unstored.clear();
  browser.store("games", []);
  redraw();
}

addEventListener("beforeunload", (event) => hasUnstoredGames() && event.preventDefault());
