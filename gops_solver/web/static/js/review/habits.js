// One player over several games: whether the mistakes are shrinking, and the costliest habits.

import { useAnswer } from "../core/requests.js";
import { html } from "../core/view.js";
import { counted, digitsFor, rank, rulesText, spoken } from "../core/words.js";
import { Failure, Waiting } from "../parts/failure.js";
import { APPROXIMATE, unitNote } from "../parts/figures.js";
import { mistakeLink } from "./report.js";

const COSTLIEST = 3;
const VERDICTS = {
  shrinking: "Your mistakes are shrinking.",
  growing: "Your mistakes are growing.",
  unclear: "These games show no clear change.",
};
const DIRECTIONS = {
  "too high": "Bidding too high",
  "too low": "Bidding too low",
  between: "Bidding a card that the mix skips",
};

function bars(mistakes, digits, shown, gameLink) {
  const most = Math.max(...Object.values(mistakes), 10 ** -digits);
  function bar([game, cost]) {
    const label = `Game ${game}: ${cost.toFixed(digits)}`;
    const current = Number(game) === shown;
    return html`
      <a href=${gameLink(game)} title=${label} aria-label=${label} aria-current=${current} tabindex=${current ? 0 : -1}>
        <i style=${{ "--share": cost / most }} />
      </a>
    `;
  }
  return html`
    <div class="games" role="group" aria-label="Mistakes in each game">${Object.entries(mistakes).map(bar)}</div>
    <p class="note">Each bar is a game's mistakes, the oldest first. The tallest is ${most.toFixed(digits)}.</p>
  `;
}

function habitLink({ prizes, direction, bids, cost_a_game, worst }, rules, digits) {
  const band = prizes.length > 1 ? `prizes ${rank(prizes[0])} to ${rank(prizes.at(-1))}` : `the ${spoken(prizes[0])}`;
  const title = `${DIRECTIONS[direction]} for ${band}: ${cost_a_game.toFixed(digits)} a game`;
  const judge = worst.approximate ? "approximation" : "equilibrium";
  return mistakeLink(rules, worst, title, `${counted(bids, "bid")}. At the worst, shown here, the ${judge} bids`);
}

function findings({ player, rules, mistakes, trend, habits, approximate }, shown, gameLink) {
  if (!trend) return html`<p>That takes two finished games of this player under these rules.</p>`;
  const digits = digitsFor(rules.objective);
  const links = habits.slice(0, COSTLIEST).map((habit) => habitLink(habit, rules, digits));
  return html`
    <p class="note">${Object.keys(mistakes).length} finished games of “<bdi>${player}</bdi>”: ${rulesText(rules)}.</p>
    <p id="trend">
      <b>${VERDICTS[trend.verdict]}</b> They cost ${trend.earlier.toFixed(digits)} a game in the earlier half,
      and ${trend.later.toFixed(digits)} in the later.
    </p>
    ${unitNote(rules.objective)}
    ${approximate && html`<p class="provenance">${APPROXIMATE}These costs include approximate rounds.</p>`}
    ${bars(mistakes, digits, shown, gameLink)}
    ${links.length > 0 && html`<h3>Your costliest habits</h3><div class="mistakes">${links}</div>`}
  `;
}

export function Habits({ chosen, body, shown, gameLink }) {
  const { error, pending, last, retry } = useAnswer("habits", chosen, body);
  return html`
    <section class="panel" id="habits" aria-busy=${pending}>
      <h2>Over several games</h2>
      ${last.answer && findings(last.answer, shown, gameLink)}
      ${error && html`<${Failure} error=${error} retry=${retry} />`}
      ${pending && html`<${Waiting}>Reviewing the other games…<//>`}
    </section>
  `;
}
