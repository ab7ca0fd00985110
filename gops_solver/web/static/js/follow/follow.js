// Following a game at a real table. The address holds every tap, and the server works out score and pot from it.
// So the game outlasts a reload and the server, and no tap waits for an answer.

import { amend, explorerLink, go, link } from "../core/address.js";
import { keptGames, useKept } from "../core/games.js";
import { browser, newId } from "../core/memory.js";
import { useAnswer } from "../core/requests.js";
import { announce, html, useLayoutEffect, useState } from "../core/view.js";
import { Heading, SaveLink } from "../parts/controls.js";
import { Failure } from "../parts/failure.js";
import { outlook, provenance, shownMix, verdictOf } from "../parts/figures.js";
import { FULL_GAME, RulesForm, rulesIn } from "../parts/rules.js";
import { narration, resumeOffers, scoreSheet } from "../parts/score.js";
import { asParameters, entriesIn, roundsOver, withoutLoneBid } from "./entries.js";
import { Pad } from "./pad.js";

export function Follow({ parameters }) {
  return parameters.game ? html`<${FollowedGame} parameters=${parameters} />` : html`<${FollowSetup} />`;
}

function FollowSetup() {
  const [rules, setRules] = useState(() => browser.recall("table rules") ?? FULL_GAME);
  function change(changed) {
    setRules({ ...rules, ...changed });
    browser.remember("table rules", { ...rules, ...changed });
  }
  const resumable = resumeOffers((game) => game.view === "follow");
  return html`
    <div class="narrow">
      <${Heading} title="Follow a real game">
        Tap each prize to get the mix, then both bids. Score and pot are kept for you.
      <//>
      ${resumable.length > 0 && html`<section class="panel" aria-label="Open games">${resumable}</section>`}
      <section class="panel">
        <${RulesForm} rules=${rules} change=${change} />
        <button class="button primary large" onClick=${() => go("follow", { game: newId(), ...rules })}>Start</button>
      </section>
    </div>
  `;
}

/** While the server is away the notice says so. An error for that would scroll the cards from under the finger. */
const worthShowing = (error) => error && error.code !== "unreachable";

function adviceDetails({ answer, last, retry }) {
  if (worthShowing(last.error)) return html`<${Failure} error=${last.error} retry=${retry} />`;
  // Without a mix, the verdict stands among the cards.
  return answer && html`<div>${shownMix(answer, "mine") && verdictOf(answer)}${outlook(answer)}${provenance(answer)}</div>`;
}

function FollowedGame({ parameters }) {
  const id = parameters.game;
  const rules = rulesIn(parameters);
  const entries = entriesIn(parameters);
  const state = useAnswer("follow", { ...rules, ...asParameters(withoutLoneBid(entries)) });
  const game = state.answer;
  const position = game?.position;
  const advice = useAnswer("position", position?.showing ? { ...rules, ...position, approximate: true } : null);

  // Taps are counted, so that an old address, reached by Back or left open in another tab, cannot rewind the game.
  const taps = Number(parameters.taps ?? 0);
  const later = keptGames().find((kept) => kept.id === id && kept.taps > taps);
  useLayoutEffect(() => {
    if (later) location.replace(later.address);
  }, [later?.address]);
  useKept(!later && game, { id, taps, view: "follow", address: link("follow", parameters) });
  useLayoutEffect(() => {
    if (game?.history.length) announce(narration(game));
  }, [game?.record]);

  const change = (changed) =>
    amend("follow", { game: id, ...rules, ...asParameters(entries), ...changed, taps: taps + 1 });
  const enter = (changed) => change(asParameters(changed));
  const lastKnown = state.last.answer;
  return html`
    <div class="game following">
      <${Pad} id=${id} rules=${rules} entries=${entries} state=${state} advice=${advice} enter=${enter} />
      <aside class="panel">
        ${worthShowing(state.error) && html`<${Failure} error=${state.error} retry=${state.retry} />`}
        ${adviceDetails(advice)}${lastKnown && scoreSheet(lastKnown)}
        <details>
          <summary>Correct the rules</summary>
          <${RulesForm} rules=${{ objective: rules.objective, ties: rules.ties }} change=${change} />
        </details>
        <div class="links">
          <a class="button" href=${link("follow")}>New game</a>
          ${position && html`<a href=${explorerLink(rules, position)}>Explore</a>`}
          ${position && roundsOver(entries) > 0 && html`<a href=${link("review", { played: id })}>Review so far</a>`}
          ${game?.history.length > 0 && html`<${SaveLink} text=${game.record} name="gops-game.jsonl">Save record<//>`}
        </div>
      </aside>
    </div>
  `;
}
