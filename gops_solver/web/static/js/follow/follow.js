// Following a game at a real table. The address holds every tap, and the server works out score and pot from it.
// So the game outlasts a reload and the server, and no tap waits for an answer.

import { amend, explorerLink, go, link, readAddress } from "../core/address.js";
import { keptGames, summaryOf, useKept } from "../core/games.js";
import { browser, newId } from "../core/memory.js";
import { useAction, useAnswer } from "../core/requests.js";
import { announce, html, useLayoutEffect, useState } from "../core/view.js";
import { Heading, SaveLink } from "../parts/controls.js";
import { Failure } from "../parts/failure.js";
import { outlook, provenance } from "../parts/figures.js";
import { firstGame, RulesForm, rulesIn, withPrizesRead } from "../parts/rules.js";
import { narration, resumeOffers, scoreSheet } from "../parts/score.js";
import { asParameters, countable, entriesIn, roundsOver } from "./entries.js";
import { Pad } from "./pad.js";

export function Follow({ parameters }) {
  return parameters.game ? html`<${FollowedGame} parameters=${parameters} />` : html`<${FollowSetup} />`;
}

function FollowSetup() {
  const [rules, setRules] = useState(() => rulesIn(browser.recall("table rules") ?? firstGame()));
  const starting = useAction();
  function change(changed) {
    starting.cancel();
    setRules(rulesIn({ ...rules, ...changed }));
    browser.remember("table rules", { ...rules, ...changed });
  }
  const start = () =>
    starting.run(async (signal) => go("follow", { game: newId(), ...(await withPrizesRead(rules, signal)) }));
  return html`
    <div class="narrow">
      <${Heading} title="Follow a real game">
        Tap each prize to get the mix, then both bids. Score and pot are kept for you.
      <//>
      ${resumeOffers("follow")}
      <section class="panel">
        <${RulesForm} rules=${rules} change=${change} />
        <button class="button primary large" onClick=${start}>Start</button>
        ${starting.error && html`<${Failure} error=${starting.error} retry=${starting.again} />`}
      </section>
    </div>
  `;
}

/** While the server is away the notice says so. An error for that would scroll the cards from under the finger. */
const worthShowing = (error) => error && error.code !== "unreachable" && error.code !== "locked";

function adviceDetails({ answer, last, retry }) {
  if (worthShowing(last.error)) return html`<${Failure} error=${last.error} retry=${retry} />`;
  return answer && html`<div>${outlook(answer)}${provenance(answer)}</div>`;
}

const useCounted = (parameters) => useAnswer("follow", { ...rulesIn(parameters), ...countable(entriesIn(parameters)) });

function Counting({ game: { id, address } }) {
  const { answer } = useCounted(readAddress(address).parameters);
  useKept(answer && { id, ...summaryOf(answer) });
  return null;
}

/** Cards that were tapped while the server was away are counted once it is back, even if their game is not open. */
export function CatchUp({ except }) {
  const behind = keptGames().filter(({ id, uncounted }) => uncounted && id !== except);
  return behind.map((game) => html`<${Counting} key=${game.id} game=${game} />`);
}

function FollowedGame({ parameters }) {
  const id = parameters.game;
  const rules = rulesIn(parameters);
  const entries = entriesIn(parameters);
  const state = useCounted(parameters);
  const game = state.answer;
  const position = game?.position;
  const advice = useAnswer("position", position?.showing != null ? { ...rules, ...position, approximate: true } : null);

  // Taps are counted, so that an old address, reached by Back or left open in another tab, cannot rewind the game.
  const taps = Number(parameters.taps ?? 0);
  const kept = keptGames().find((other) => other.id === id);
  const later = kept?.taps > taps ? kept : null;
  useLayoutEffect(() => {
    if (later) location.replace(later.address);
  }, [later?.address]);
  // A tap is kept at once, and what it scores when the server has said.
  const counted = game ? summaryOf(game) : { rules, uncounted: true, ...(taps > kept?.taps && { over: false }) };
  useKept(!later && { id, taps, view: "follow", address: link("follow", parameters), ...counted });
  useLayoutEffect(() => {
    if (game?.history.length) announce(narration(game));
  }, [game?.record]);

  const change = (changed) =>
    amend("follow", { game: id, ...rules, ...asParameters(entries), ...changed, taps: taps + 1 });
  const enter = (changed) => change(asParameters(changed));
  const lastKnown = state.last.answer;
  return html`
    <div class="game following">
      <${Pad} id=${id} rules=${rules} entries=${entries} state=${state} kept=${kept} advice=${advice} enter=${enter} />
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
