// Playing a game. The server holds it; the address names it, so a reload loses nothing.

import { explorerLink, go, link } from "../core/address.js";
import { ask } from "../core/api.js";
import { hasRounds, keptGames, recordsOf, summaryOf, useKept } from "../core/games.js";
import { tab } from "../core/memory.js";
import { useAction, useAnswer } from "../core/requests.js";
import { server } from "../core/server.js";
import { announce, html, redraw, useLayoutEffect, useState, useWindowEvent } from "../core/view.js";
import { SaveLink } from "../parts/controls.js";
import { Failure, Problem, Waiting } from "../parts/failure.js";
import { outlook, provenance, shownMix } from "../parts/figures.js";
import { rulesIn } from "../parts/rules.js";
import { narration, scoreSheet } from "../parts/score.js";
import { Board } from "./board.js";
import { Setup } from "./setup.js";

export function Play({ parameters }) {
  return parameters.game ? html`<${OpenGame} id=${parameters.game} />` : html`<${Setup} />`;
}

function OpenGame({ id }) {
  const [game, setGame] = useState(null);
  // Answers may cross on their way, and a game only ever grows.
  const update = (news) => setGame((known) => (known?.history.length >= news.history.length ? known : news));
  const { answer, error, retry } = useAnswer(`games/${encodeURIComponent(id)}`, {});
  useLayoutEffect(() => {
    if (answer) update(answer);
  }, [answer]);
  useWindowEvent("focus", () => answer && retry()); // another tab may have played on

  if (error?.code === "no-game") return html`<${Setup}>${gone(id, error)}<//>`;
  if (!game) return error && html`<${Failure} error=${error} retry=${retry} />`;
  return html`<${GameTable} game=${game} update=${update} reload=${retry} />`;
}

function gone(id, error) {
  const kept = keptGames().some((game) => game.id === id && hasRounds(game));
  const review = html`<a href=${link("review", { played: id })}>Review the rounds that were played</a>`;
  return html`<${Problem} text=${error.message}>${kept && review}<//>`;
}

function hintText({ answer, last, retry }) {
  if (last.error) return html`<${Failure} error=${last.error} retry=${retry} />`;
  if (!answer) return html`<${Waiting}>Working it out…<//>`;
  return html`
    ${shownMix(answer, "mine") && html`<p class="note">Under each card is how often to bid it.</p>`}
    ${outlook(answer)}${provenance(answer)}
  `;
}

function hintPanel(hint) {
  const on = Boolean(tab.recall("hint"));
  const toggle = () => {
    tab.remember("hint", !on);
    redraw();
  };
  return html`
    <div class="hinting">
      <label class="switch">
        <input type="checkbox" role="switch" checked=${on} onChange=${toggle} />Hint: show what to bid
      </label>
      ${on && html`<div class="hint">${hintText(hint)}</div>`}
    </div>
  `;
}

function gameLinks(game) {
  const series = keptGames().filter((kept) => kept.series === game.series && hasRounds(kept));
  return html`
    <div class="links">
      <a class="button" href=${link("play")}>New game</a>
      ${game.position && html`<a href=${explorerLink(game.rules, game.position)}>Explore</a>`}
      ${game.history.length > 0 && html`<${SaveLink} text=${game.record} name="gops-game.jsonl">Save record<//>`}
      ${series.length > 1 &&
      html`<${SaveLink} text=${recordsOf(series)} name="gops-series.jsonl">Save all ${series.length} games<//>`}
    </div>
  `;
}

function GameTable({ game, update, reload }) {
  const { id, series, position } = game;
  const question = { ...rulesIn(game.rules), ...position, approximate: true };
  const hint = useAnswer("position", position && tab.recall("hint") ? question : null);
  const acting = useAction();
  const [played, setPlayed] = useState(null);
  useKept({ id, series, view: "play", address: link("play", { game: id }), ...summaryOf(game) });
  useLayoutEffect(() => {
    if (acting.error) acting.cancel(); // what failed before may work now
  }, [server.changes, game]);

  const bid = (card) =>
    acting.run(async (signal) => {
      setPlayed(card);
      try {
        const after = await ask("POST", `games/${id}/bids`, { round: game.history.length + 1, card }, { signal });
        update(after);
        announce(narration(after));
      } catch (error) {
        if (error.code !== "stale" && error.code !== "no-game") throw error;
        reload();
      }
    });
  const rematch = () =>
    acting.run(async (signal) => {
      const next = await ask("POST", `games/${id}/rematch`, {}, { signal });
      go("play", { game: next.id });
    });

  return html`
    <div class="game">
      <${Board} game=${game} hint=${hint.answer} bid=${bid} waiting=${acting.pending && played} rematch=${rematch} />
      <aside class="panel">
        ${acting.error && html`<${Failure} error=${acting.error} retry=${acting.again} />`}
        ${position && hintPanel(hint)}${scoreSheet(game)}
        ${game.history.length === 0 &&
        html`<p class="note">Click a card to bid it, or use the arrow keys and Enter.</p>`}
        ${gameLinks(game)}
      </aside>
    </div>
  `;
}
