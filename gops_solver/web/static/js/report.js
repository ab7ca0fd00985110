// A reviewed game: the chart, mistakes against luck, the costliest bids, and every round.

import { link } from "./api.js";
import { smallCard, SUITS } from "./cards.js";
import { valueChart } from "./chart.js";
import { h, scrolling, table } from "./dom.js";
import { provenance } from "./figures.js";
import { digitsFor, percent, rank, rulesText, signed, spoken } from "./words.js";

const COSTLIEST = 3;

const section = (id, title, ...content) => h("section.panel", { id }, h("h2", {}, title), content);

function mixText(mix) {
  const likely = Object.entries(mix).filter(([, share]) => share > 0.005);
  return h(
    "span.mix",
    {},
    likely.map(([card, share]) => [h("span", {}, h("b", {}, rank(card)), ` ${percent(share)}%`), " "]),
  );
}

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
  const row = ([label, value]) => {
    const bar = h("i", { class: value < 0 ? "bad" : "good", "--share": Math.abs(value) / most });
    return h("div", {}, h("dt", {}, label), h("dd", {}, h("span.swing", {}, bar), h("b", {}, signed(value, digits))));
  };
  return [
    h("dl.split", {}, parts.map(row)),
    h("p.note", {}, "A mistake is what a bid gives away against the equilibrium mix. The parts add up to the result."),
  ];
}

function costliest({ rounds }, digits, address) {
  const worst = rounds.filter((round) => round.my_cost).sort((one, other) => other.my_cost - one.my_cost);
  if (!worst.length) return h("p", {}, "None: no bid of yours cost anything against the equilibrium.");
  const entry = (round) =>
    h(
      "a.mistake",
      { href: address(round) },
      h("span.pair", {}, smallCard(round.my_bid, SUITS.mine), "for", smallCard(round.position.showing, SUITS.prizes)),
      h(
        "span",
        {},
        h("b", {}, `Round ${round.number}: the ${spoken(round.my_bid)} cost ${round.my_cost.toFixed(digits)}`),
        h("span.note", {}, "The equilibrium bids ", mixText(round.my_mix)),
      ),
    );
  return h("div.mistakes", {}, worst.slice(0, COSTLIEST).map(entry));
}

function everyRound({ rounds }, digits, address) {
  const cost = (amount) => (amount ? amount.toFixed(digits) : "–");
  const rows = rounds.map((round) => [
    h("a", { href: address(round) }, `Round ${round.number}`),
    h("b.red", {}, rank(round.position.showing), round.position.pot > 0 && ` + ${round.position.pot}`),
    rank(round.my_bid),
    rank(round.their_bid),
    cost(round.my_cost),
    cost(round.their_cost),
    signed(round.deal_luck + round.bid_luck, digits),
    h("b", {}, signed(round.value_after, digits)),
    mixText(round.my_mix),
  ]);
  const headings = [
    "Explore",
    "Prize",
    "You",
    "They",
    "Your cost",
    "Their cost",
    "Luck",
    "Value",
    "Your equilibrium mix",
  ];
  return scrolling("Every round", table(headings, rows, { class: "rounds" }));
}

export function report(review) {
  const { rules, players, scores } = review;
  const digits = digitsFor(rules.objective);
  const address = ({ position }) => link("explore", { ...rules, objective: null, ...position });
  const unit = rules.objective === "points" ? "Your expected final margin" : "Your P(win) − P(loss)";
  return h(
    "div.report",
    {},
    h(
      "section.felt.result",
      {},
      h("p", {}, h("bdi", {}, players[0]), h("b", {}, `${scores[0]} : ${scores[1]}`), h("bdi", {}, players[1])),
      h("p.label", {}, rulesText(rules), !review.finished && "; broken off"),
    ),
    section(
      "chart",
      "The value, round by round",
      h(
        "p.note",
        {},
        `${unit} after each round, with best play from there. `,
        h("span.red", {}, "▼"),
        " marks a mistake of yours.",
      ),
      valueChart(review, address),
      provenance({ error_bound: review.error_bound, source: review.precomputed && "precomputed" }),
    ),
    section("split", "Mistakes against luck", split(review, digits)),
    section("costliest", "Your costliest bids", costliest(review, digits, address)),
    section("every-round", "Every round", everyRound(review, digits, address)),
  );
}
