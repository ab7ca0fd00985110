// One player over several games: whether the mistakes are shrinking, and the costliest habits.

import { html } from "../core/view.js";
import { counted, digitsFor, rulesText } from "../core/words.js";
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

function bars({ mistakes, seats }, digits, shown, gameLink) {
  const most = Math.max(...Object.values(mistakes), 10 ** -digits);
  function bar([game, cost]) {
    const label = `Game ${game}: ${cost.toFixed(digits)}`;
    const current = Number(game) === shown;
    const href = gameLink(game, seats[game]);
    return html`
      <a href=${href} title=${label} aria-label=${label} aria-current=${current} tabindex=${current ? 0 : -1}>
        <i style=${{ "--share": cost / most }} />
      </a>
    `;
  }
  return html`
    <div class="games" role="group" aria-label="Mistakes in each game">${Object.entries(mistakes).map(bar)}</div>
    <p class="note">
      Each bar is a game's mistakes, the oldest first. The tallest is ${most.toFixed(digits)}, and ▲ marks this game.
    </p>
  `;
}

function habitLink({ stakes: [least, most], direction, bids, cost_a_game, worst }, rules, digits) {
  const eitherSign = rules.prize_deck?.some((prize) => prize < 0) ? "±" : "";
  const band = least < most ? `stakes of ${eitherSign}${least} to ${most}` : `a stake of ${eitherSign}${least}`;
  const title = `${DIRECTIONS[direction]} for ${band}: ${cost_a_game.toFixed(digits)} a game`;
  const judge = worst.approximate ? "approximation" : "equilibrium";
  return mistakeLink(rules, worst, title, `${counted(bids, "bid")}. At the worst, shown here, the ${judge} bids`);
}

function findings(found, shown, gameLink) {
  const { player, rules, mistakes, trend, games_for_a_trend, habits, approximate } = found;
  const games = Object.keys(mistakes).length;
  const tooFew = `A trend takes ${games_for_a_trend} finished games of one player under the same rules.`;
  if (!trend) return html`<p>${tooFew}</p>`;
  const digits = digitsFor(rules.objective);
  const [earlier, later] = [trend.earlier, trend.later].map((cost) => cost.toFixed(digits));
  const links = habits.slice(0, COSTLIEST).map((habit) => habitLink(habit, rules, digits));
  return html`
    <p class="note">${games} finished games of “<bdi>${player}</bdi>”: ${rulesText(rules)}.</p>
    <p id="trend">
      <b>${games < games_for_a_trend ? tooFew : VERDICTS[trend.verdict]}</b> Mistakes cost ${earlier} a game in the
      earlier half, and ${later} in the later.
    </p>
    ${unitNote(rules.objective)}
    ${approximate && html`<p class="provenance">${APPROXIMATE}These costs include approximate rounds.</p>`}
    ${bars(found, digits, shown, gameLink)}
    ${links.length > 0 && html`<h3>Your costliest habits</h3><div class="mistakes">${links}</div>`}
  `;
}

export function Habits({ asked: { error, pending, last, retry }, shown, gameLink }) {
  return html`
    <section class="panel" id="habits" aria-busy=${pending}>
      <h2>Over several games</h2>
      ${last.answer && findings(last.answer, shown, gameLink)}
      ${error && html`<${Failure} error=${error} retry=${retry} />`}
      ${pending && html`<${Waiting}>Reviewing the other games…<//>`}
    </section>
  `;
}
