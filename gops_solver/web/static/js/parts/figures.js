// Ways to show numbers. Every colour and every bar has its figure beside it.

import { html } from "../core/view.js";
import { boundText, digitsFor, percent, signed } from "../core/words.js";
import { ArrowGroup, Scrolling } from "./controls.js";
import { WayToExact } from "./failure.js";

/** By an answer's `source`. One with a tag is marked with it wherever its figures show. */
const SOURCES = {
  table: { text: "From the stored table." },
  memo: { text: "Solved earlier." },
  solved: { text: "Solved just now." },
  precomputed: { tag: "Precomputed", text: "It was solved in advance and ships with gops." },
};

export const APPROXIMATE = html`<span class="tag">Approximate</span>`;

/** Where an answer's figures come from. Every view says that through this. */
export function provenance({ source, error_bound, typical_error, error_is_estimated, rules, position }) {
  if (source === "approximate") {
    const where = error_is_estimated ? " in the smaller hands that can be checked" : "";
    const text = `No error bound: what a bid is worth is typically off by ${typical_error.toPrecision(2)}${where}.`;
    return html`<p class="provenance">${APPROXIMATE}${text}</p><${WayToExact} rules=${rules} position=${position} />`;
  }
  const { tag, text = "" } = SOURCES[source] ?? {};
  return html`
    <p class="provenance">${tag && html`<span class="tag">${tag}</span>`}${text} ${boundText(error_bound)}</p>
  `;
}

/** Points need no explaining. */
export const unitNote = (objective) =>
  objective === "win" && html`<p class="note">Figures are in your chance of winning less your chance of losing.</p>`;

/** The server's words for a sure result, or for a hand in which every card is as good. */
export const verdictOf = ({ verdict }) => verdict && html`<p class="verdict">${verdict}</p>`;

/** The mix to show for "mine" or "theirs". There is none where every card is as good. */
export const shownMix = (answer, hand) => (answer && !answer.indifferent.includes(hand) ? answer[hand] : undefined);

const EVEN = 0.005; // a smaller value shows as 0.00
const NEARLY_SURE = 0.99; // of P(win) − P(loss). An approximation has no verdict, however clear the game is.

/** How the game stands, in a line. */
export function standing({ verdict, value_with_lead: value, rules }) {
  if (verdict) return verdict;
  if (rules.objective === "win" && Math.abs(value) > NEARLY_SURE)
    return value > 0 ? "The game is all but won." : "The game is all but lost.";
  if (Math.abs(value) < EVEN) return "The game is even.";
  return value > 0 ? "The game is in your favour." : "The game is in their favour.";
}

/** What the whole game is worth from an answer's position, with the score so far. */
export function outlook({ value_with_lead, rules: { objective } }) {
  const value = html`<b>${signed(value_with_lead, digitsFor(objective))}</b>`;
  const measure = objective === "points" ? "your final margin averages" : "your P(win) − P(loss) is";
  return html`<p class="note outlook">With this score, and if both play perfectly from here, ${measure} ${value}.</p>`;
}

/** A probability as a bar, which is full at `most`. */
export function shareBar(share, most) {
  const text = share ? `${percent(share, 1)}%` : "–";
  return html`<span class="bar" style=${{ "--share": share / most }}><span>${text}</span><i /></span>`;
}

/** A card's probability as a label under it. Without a mix it is blank. */
export function shareLabel(mix, card) {
  const share = mix?.[card];
  const text = share === undefined ? "" : `${percent(share)}%`;
  return html`<span id="share-${card}" class=${share > 0 ? "share likely" : "share"}>${text}</span>`;
}

/** The attributes of a coloured cell: `amount` is from −1 (bad for you) to 1 (good). */
export function heat(amount) {
  const strength = Math.abs(amount) ** 0.7; // the power tells small amounts apart
  return { class: amount < 0 ? "cell bad" : "cell good", style: { "--heat": `${(100 * strength).toFixed(0)}%` } };
}

/**
 * A grid with cards along both edges. `down` and `across` each have a `title`, the `cards`, and a `heading`
 * that draws one. `cell(row, column)` draws each cell; `pressable` says that those are buttons.
 */
export function HeatMap({ label, down, across, cell, pressable }) {
  const line = (card, row) => html`
    <tr>
      <th scope="row">${down.heading(card)}</th>
      ${across.cards.map((_, column) => html`<td>${cell(row, column)}</td>`)}
    </tr>
  `;
  const grid = html`
    <table class="heat-map" aria-label=${label}>
      <thead><tr><td />${across.cards.map((card) => html`<th scope="col">${across.heading(card)}</th>`)}</tr></thead>
      <tbody>${down.cards.map(line)}</tbody>
    </table>
  `;
  const columns = across.cards.length;
  return html`
    <div class="axes" style=${{ "--columns": columns }}>
      <p class="label across">${across.title}</p>
      <p class="label down">${down.title}</p>
      ${pressable
        ? html`<${ArrowGroup} class="scrolling" columns=${columns}>${grid}<//>`
        : html`<${Scrolling} label=${label}>${grid}<//>`}
    </div>
  `;
}

export const scale = (low, high, kind) => html`
  <p class="scale" aria-hidden="true">${low}<i class=${kind} />${high}</p>
`;
