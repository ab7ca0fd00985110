// The answer to one position for one aim: its value, both mixes, and the payoff matrix.

import { smallCard, SUITS } from "./cards.js";
import { h, table } from "./dom.js";
import { heat, heatMap, provenance, scale, shareBar } from "./figures.js";
import { digitsFor, rank, signed, spoken } from "./words.js";

const UNITS = { points: "your expected margin from the prizes still to be won", win: "P(win) − P(loss)" };

function mixes({ mine, theirs, bid_values }, digits) {
  const most = Math.max(...Object.values(mine), ...Object.values(theirs));
  const rows = Object.keys({ ...mine, ...theirs }).map((card) => [
    rank(card),
    card in mine && shareBar(mine[card], most),
    card in mine && signed(bid_values[card], digits),
    card in theirs && shareBar(theirs[card], most),
  ]);
  return table(["Card", "You bid it", "It is worth", "They bid it"], rows, { class: "mixes" });
}

function payoffs({ position, matrix, mine, theirs, rules, value: usual }, step) {
  const digits = digitsFor(rules.objective);
  // Colours are centred on the position's value. The floor keeps rounding errors pale.
  const most = Math.max(...matrix.flat().map((value) => Math.abs(value - usual)), 10 ** -digits);
  // A large matrix has room for fewer digits; the cell's label has them all.
  const brief = (value) => (matrix.length > 7 ? signed(value, digits - 1).replace("+", "") : signed(value, digits));
  const cell = (row, column) => {
    const [value, myBid, theirBid] = [matrix[row][column], position.mine[row], position.theirs[column]];
    const label = `Your ${spoken(myBid)} against their ${spoken(theirBid)}: ${signed(value, digits)}`;
    const named = { id: `${rules.objective}-${myBid}-${theirBid}`, title: label, "aria-label": label };
    return h(
      "button.cell",
      { ...named, ...heat((value - usual) / most), onclick: () => step(myBid, theirBid) },
      brief(value),
    );
  };
  return [
    heatMap({
      label: "Payoff matrix",
      rowsTitle: "Your bid",
      columnsTitle: "Their bid",
      rows: position.mine,
      columns: position.theirs,
      marked: (edge, card) => (edge === "row" ? mine : theirs)[card] > 0,
      cell,
    }),
    scale(`worse than ${signed(usual, digits)}`, "better", "diverging"),
  ];
}

function nextPrizes({ prize_values }, digits, open) {
  const choice = ([prize, value]) =>
    h("a", { href: open({ showing: prize }) }, smallCard(Number(prize), SUITS.prizes), signed(value, digits));
  return h("div.next-prizes", {}, Object.entries(prize_values).map(choice));
}

/** `open` gives the address of a changed position, and `step` goes to the one after two bids. */
export function answerPanel(answer, open, step) {
  const { objective } = answer.rules;
  const digits = digitsFor(objective);
  const top = [
    h("p.value", {}, h("b", {}, signed(answer.value, digits + 1)), UNITS[objective]),
    answer.can_show.length > 0 && provenance(answer),
  ];
  if (answer.matrix) {
    return [
      top,
      mixes(answer, digits),
      h("h3", {}, "Payoff matrix"),
      h("p.note", {}, "Click a cell to play those two bids. The circled cards are those in the mixes."),
      payoffs(answer, step),
    ];
  }
  if (!answer.can_show.length)
    return [top, h("p.note", {}, `The game is over, with a lead of ${signed(answer.position.lead, 0)}.`)];
  return [
    top,
    h("h3", {}, "Turn up a prize"),
    h("p.note", {}, "The value once it shows:"),
    nextPrizes(answer, digits, open),
  ];
}
