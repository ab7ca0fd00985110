// A reviewed game: the chart, mistakes against luck, the costliest bids, and every round.

import { explorerLink } from "../core/address.js";
import { html } from "../core/view.js";
import { digitsFor, figure, percent, rank, rulesText, signed, spoken } from "../core/words.js";
import { smallCard, SUITS } from "../parts/cards.js";
import { Scrolling, Table } from "../parts/controls.js";
import { APPROXIMATE, provenance, unitNote } from "../parts/figures.js";
import { ValueChart } from "./chart.js";

const COSTLIEST = 3;
const LEAST_SHOWN = 0.005; // a smaller share would show as 0%
const HEADINGS = ["Explore", "Prize", "You", "They", "Your cost", "Their cost", "Luck", "Value", "Advised mix"];
const APPROXIMATE_ROUNDS = html`<p class="note">≈ marks an approximate round. The next one's luck is approximate too.</p>`;
const APPROXIMATE_SUMS = html`<p class="provenance">${APPROXIMATE}These sums include approximate rounds.</p>`;

function mixText({ my_mix, indifferent }, rules) {
  if (indifferent) return html`<span class="mix">any card</span>`;
  const likely = Object.entries(my_mix).filter(([, share]) => share > LEAST_SHOWN);
  const entry = ([card, share]) => html`<span><b>${rank(card, rules)}</b> ${percent(share)}%</span>${" "}`;
  return html`<span class="mix">${likely.map(entry)}</span>`;
}

const potText = ({ pot }) => pot !== 0 && ` ${pot > 0 ? "+" : "−"} ${Math.abs(pot)}`;

/** A bid that cost something, as a link to its position. */
export const mistakeLink = (rules, round, title, note) => html`
  <a class="mistake" href=${explorerLink(rules, round.position)}>
    <span class="pair">
      ${smallCard(round.my_bid, SUITS.mine, rules)}for${smallCard(round.position.showing, SUITS.prizes, rules)}
      <b>${potText(round.position)}</b>
    </span>
    <span><b>${title}</b><span class="note">${note} ${mixText(round, rules)}</span></span>
  </a>
`;

function split(review, digits) {
  const first = review.rounds[0].number;
  const parts = [
    ...(first > 1 ? [[`Before round ${first}`, review.start]] : []),
    ["Your mistakes", -review.my_mistakes],
    ["Their mistakes", review.their_mistakes],
    ["Luck of the deal", review.deal_luck],
    ["Luck of the bids", review.bid_luck],
    [review.finished ? "Result" : "Value at the end", review.result],
  ];
  const most = Math.max(...parts.map(([, value]) => Math.abs(value)), 0.01);
  const row = ([label, value]) => html`
    <div>
      <dt>${label}</dt>
      <dd>
        <span class="swing">
          <i class=${value < 0 ? "bad" : "good"} style=${{ "--share": Math.abs(value) / most }} />
        </span>
        <b>${signed(value, digits)}</b>
      </dd>
    </div>
  `;
  return html`
    <dl class="split">${parts.map(row)}</dl>
    <p class="note">A mistake is what a bid gives away against best play. The parts add up to the result.</p>
    ${unitNote(review.rules.objective)}
    ${review.source === "approximate" && APPROXIMATE_SUMS}
  `;
}

function costliest({ rounds, rules }, digits) {
  const worst = rounds.filter((round) => round.my_cost).sort((one, other) => other.my_cost - one.my_cost);
  const first = rounds[0].number;
  if (!worst.length && first > 1)
    return html`<p>None from round ${first} on. The earlier rounds were not reviewed.</p>`;
  if (!worst.length && rounds.some((round) => round.approximate))
    return html`<p>None that the approximation can tell from its own error.</p>`;
  if (!worst.length) return html`<p>None: no bid of yours cost anything against the equilibrium.</p>`;
  function entry(round) {
    const cost = `${round.approximate ? "about " : ""}${round.my_cost.toFixed(digits)}`;
    const stake = figure(round.position.showing + round.position.pot);
    const title = `Round ${round.number}: the ${spoken(round.my_bid, rules)} cost ${cost}, with ${stake} at stake`;
    return mistakeLink(rules, round, title, round.approximate ? "The approximation bids" : "The equilibrium bids");
  }
  return html`<div class="mistakes">${worst.slice(0, COSTLIEST).map(entry)}</div>`;
}

function everyRound({ rounds, rules }, digits) {
  const cost = (amount) => (amount ? amount.toFixed(digits) : "–");
  const rows = rounds.map((round) => [
    html`<a href=${explorerLink(rules, round.position)}>Round ${round.number}</a>${round.approximate && " ≈"}`,
    html`<b class="red">${rank(round.position.showing, rules)}${potText(round.position)}</b>`,
    rank(round.my_bid, rules),
    rank(round.their_bid, rules),
    cost(round.my_cost),
    cost(round.their_cost),
    signed(round.deal_luck + round.bid_luck, digits),
    html`<b>${signed(round.value_after, digits)}</b>`,
    mixText(round, rules),
  ]);
  return html`
    <${Scrolling} label="Every round"><${Table} kind="rounds" headings=${HEADINGS} rows=${rows} /><//>
    ${rounds.some((round) => round.approximate) && APPROXIMATE_ROUNDS}
  `;
}

export function Report({ review }) {
  const { rules, players, scores } = review;
  const digits = digitsFor(rules.objective);
  const unit = rules.objective === "points" ? "Your expected final margin" : "Your P(win) − P(loss)";
  return html`
    <section class="felt result">
      <p><bdi>${players[0]}</bdi><b>${scores.map(figure).join(" : ")}</b><bdi>${players[1]}</bdi></p>
      <p class="label">${rulesText(rules)}${!review.finished && "; broken off"}</p>
    </section>
    <section class="panel" id="chart">
      <h2>The value, round by round</h2>
      <p class="note">
        ${unit} after each round, with best play from there. <span class="red">▼</span> marks a mistake of yours.
      </p>
      <${ValueChart} review=${review} />
      ${provenance(review)}
    </section>
    <section class="panel" id="split"><h2>Mistakes against luck</h2>${split(review, digits)}</section>
    <section class="panel" id="costliest"><h2>Your costliest bids</h2>${costliest(review, digits)}</section>
    <section class="panel" id="every-round"><h2>Every round</h2>${everyRound(review, digits)}</section>
  `;
}
