// Playing a game. The server holds it; the address names it, so a reload loses nothing.

import { ask, go, link, recall, remember } from "./api.js";
import { board, roundText, scoreSheet, showMix, verdict } from "./board.js";
import { announce, h, problem, put } from "./dom.js";
import { provenance } from "./figures.js";
import { showSetup } from "./setup.js";
import { failure, waitingForSolver } from "./solver.js";
import { digitsFor, rulesText, signed, spoken } from "./words.js";

export async function showPlay(view, parameters, signal) {
  const id = parameters.game ?? ("new" in parameters ? null : recall("game"));
  if (!id) return showSetup(view, signal);
  try {
    const game = await ask("GET", `games/${encodeURIComponent(id)}`, {}, { signal });
    remember("game", game.id);
    history.replaceState(null, "", link("play", { game: game.id }));
    showGame(view, game, signal);
  } catch (error) {
    if (error.code !== "no-game") throw error;
    remember("game", null);
    showSetup(view, signal, parameters.game && problem(error.message));
  }
}

function narration(game) {
  const last = game.history.at(-1);
  const round = `You bid the ${spoken(last.bids[0])}, they the ${spoken(last.bids[1])}. ${roundText(last, !game.position)}.`;
  const next = game.position && `The score is ${game.scores.join(" to ")}. The ${spoken(game.position.showing)} shows`;
  return `${round} ${next || verdict(game)}.`;
}

function showGame(view, game, signal) {
  const [felt, sheet, links, hint, trouble] = [h("div"), h("div"), h("div.links"), h("div.hint"), h("div")];
  const hintSwitch = h("input", { type: "checkbox", role: "switch", id: "hint", checked: recall("hint") });
  const hintControl = h("label.switch", {}, hintSwitch, "Hint: show the equilibrium mix");
  let bidding, hinting;

  async function showHint() {
    hinting?.abort();
    hinting = new AbortController();
    const alive = AbortSignal.any([signal, hinting.signal]);
    remember("hint", hintSwitch.checked);
    showMix(null);
    if (!hintSwitch.checked || !game.position) return put(hint);
    put(hint, waitingForSolver("Working it out…"));
    try {
      const answer = await ask("GET", "position", { ...game.rules, ...game.position }, { signal: alive });
      const value = signed(answer.value, digitsFor(game.rules.objective));
      const unit = game.rules.objective === "points" ? "Expected margin from here" : "P(win) − P(loss)";
      showMix(answer.mine);
      put(
        hint,
        h("p.note", {}, `How often the equilibrium bids each card. ${unit}: `, h("b", {}, value)),
        provenance(answer),
      );
    } catch (error) {
      if (!alive.aborted) put(hint, failure(error, alive, showHint));
    }
  }

  async function bid(card) {
    if (bidding) return;
    const round = game.history.length + 1;
    const place = [...felt.querySelectorAll("#hand button")].indexOf(document.activeElement);
    bidding = true;
    try {
      game = await ask("POST", `games/${game.id}/bids`, { round, card }, { signal });
      draw(true);
      announce(narration(game));
      // The card that had the keyboard's focus is gone: its neighbour takes over.
      const left = felt.querySelectorAll("#hand button, #review");
      if (place >= 0) left[Math.min(place, left.length - 1)].focus({ preventScroll: true });
    } catch (error) {
      if (error.code === "stale") dispatchEvent(new HashChangeEvent("hashchange"));
      else if (!signal.aborted)
        put(
          trouble,
          failure(error, signal, () => put(trouble)),
        );
    } finally {
      bidding = false;
    }
  }

  async function rematch() {
    try {
      go("play", { game: (await ask("POST", `games/${game.id}/rematch`, {}, { signal })).id });
    } catch (error) {
      put(trouble, problem(error.message));
    }
  }

  const ending = () =>
    h(
      "div.ending",
      {},
      h("h2", {}, verdict(game)),
      h("p", {}, "Was it skill or luck?"),
      h("a.button.gold", { id: "review", href: link("review", { played: game.id }) }, "Review the game"),
      h("button.button.outline", { onclick: rematch }, "Play again"),
    );

  function draw(fresh) {
    const record = `data:application/jsonl;charset=utf-8,${encodeURIComponent(game.record)}`;
    put(felt, board(game, { fresh, bid, ending: !game.position && ending() }));
    put(sheet, scoreSheet(game));
    put(trouble);
    put(
      links,
      h("a.button", { href: link("play", { new: 1 }) }, "New game"),
      game.position &&
        h("a", { href: link("explore", { ...game.rules, ...game.position, objective: null }) }, "Explore"),
      game.history.length > 0 && h("a", { href: record, download: "gops-game.jsonl" }, "Save record"),
    );
    hintControl.hidden = !game.position;
    if (!game.position) remember("played", { id: game.id, record: game.record });
    showHint();
  }

  hintSwitch.addEventListener("change", showHint);
  const title = h("div", {}, h("h1", {}, "Score sheet"), h("p.note", {}, rulesText(game.rules)));
  const aside = h("aside.panel", {}, h("div.hinting", {}, hintControl, hint), title, sheet, links);
  const warnings = game.warnings.map((warning) => problem(`Warning about your table: ${warning}`));
  put(view, trouble, ...warnings, h("div.game", {}, felt, aside));
  draw(false);
}
