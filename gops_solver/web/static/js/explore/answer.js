// The answer to one position for one aim: its value, both mixes, and the payoff matrix.

import { html } from "../core/view.js";
import { digitsFor, rank, rising, signed, spoken } from "../core/words.js";
import { smallCard, SUITS } from "../parts/cards.js";
import { ArrowGroup, Table } from "../parts/controls.js";
import { heat, HeatMap, outlook, provenance, scale, shareBar, shownMix, verdictOf } from "../parts/figures.js";

const UNITS = { points: "your margin from the prizes still to be won", win: "P(win) − P(loss)" };
const LARGEST_ROOMY_MATRIX = 7;

function mixes(answer, digits) {
  const mine = shownMix(answer, "mine");
  const theirs = shownMix(answer, "theirs");
  if (!mine && !theirs) return null;
  const most = Math.max(...Object.values(mine ?? {}), ...Object.values(theirs ?? {}));
  const share = (mix, card) => card in mix && shareBar(mix[card], most);
  const worth = (card) => card in mine && signed(answer.bid_values[card], digits);
  const headings = ["Card", ...(mine ? ["You bid it", "It is worth"] : []), ...(theirs ? ["They bid it"] : [])];
  const rows = Object.keys({ ...mine, ...theirs }).map((card) => [
    rank(card, answer.rules),
    ...(mine ? [share(mine, card), worth(card)] : []),
    ...(theirs ? [share(theirs, card)] : []),
  ]);
  return html`<${Table} kind="mixes" headings=${headings} rows=${rows} />`;
}

function payoffs(answer, digits, play) {
  const { position, rules, matrix, value: usual } = answer;
  // Colours are centred on the position's value. The floor keeps rounding errors pale.
  const most = Math.max(...matrix.flat().map((value) => Math.abs(value - usual)), 10 ** -digits);
  // A large matrix has room for fewer digits; the cell's label has them all.
  const roomy = matrix.length <= LARGEST_ROOMY_MATRIX;
  const brief = (value) => (roomy ? signed(value, digits) : signed(value, digits - 1).replace("+", ""));

  function cell(row, column) {
    const value = matrix[row][column];
    const myBid = position.mine[row];
    const theirBid = position.theirs[column];
    const label = `Your ${spoken(myBid, rules)} against their ${spoken(theirBid, rules)}: ${signed(value, digits)}`;
    const press = (event) => event.detail < 2 && play(myBid, theirBid); // a double click is one step
    return html`
      <button ...${heat((value - usual) / most)} title=${label} aria-label=${label} onClick=${press}>
        ${brief(value)}
      </button>
    `;
  }

  const edge = (title, cards, mix) => ({
    title,
    cards,
    heading: (card) => html`<span class=${mix?.[card] > 0 && "marked"}>${rank(card, rules)}</span>`,
  });
  return html`
    <h3>Payoff matrix</h3>
    <p class="note">Click a cell to play those two bids. The circled cards are those in the mixes.</p>
    <${HeatMap}
      label="Payoff matrix"
      down=${edge("Your bid", position.mine, shownMix(answer, "mine"))}
      across=${edge("Their bid", position.theirs, shownMix(answer, "theirs"))}
      cell=${cell}
      pressable
    />
    ${scale(`worse than ${signed(usual, digits)}`, "better", "diverging")}
  `;
}

function nextPrizes({ prize_values, rules }, digits, turnUp) {
  const choice = (prize) => html`
    <button onClick=${(event) => event.detail < 2 && turnUp(prize)}>
      ${smallCard(prize, SUITS.prizes, rules)}${signed(prize_values[prize], digits)}
    </button>
  `;
  return html`
    <h3>Turn up a prize</h3>
    <p class="note">The value once it shows:</p>
    <${ArrowGroup} class="next-prizes" aria-label="Prizes that can show">
      ${rising(Object.keys(prize_values)).map(choice)}
    <//>
  `;
}

/** `play` takes two bids, and `turnUp` a prize. */
export function Answer({ answer, play, turnUp }) {
  const { objective } = answer.rules;
  const digits = digitsFor(objective);
  const isApproximate = answer.source === "approximate";
  const figure = isApproximate ? `≈ ${signed(answer.value, digits)}` : signed(answer.value, digits + 1);
  const over = answer.can_show.length === 0;

  function next() {
    if (over) return html`<p class="note">The game is over, with a lead of ${signed(answer.position.lead, 0)}.</p>`;
    return answer.matrix ? payoffs(answer, digits, play) : nextPrizes(answer, digits, turnUp);
  }

  return html`
    <p class="value"><b>${figure}</b>${UNITS[objective]}</p>
    ${!over && answer.value_with_lead !== answer.value && outlook(answer)}
    ${verdictOf(answer)}
    ${!over && provenance(answer)}
    ${answer.matrix && mixes(answer, digits)}
    <div class="next" tabindex="-1">${next()}</div>
  `;
}
