// The form for choosing rules, and what the choices mean.

import { server } from "../core/server.js";
import { html } from "../core/view.js";
import { AIMS, capital, counted, upTo } from "../core/words.js";
import { Segments } from "./controls.js";

const LEGENDS = { objective: "Aim", ties: "A tied prize", order: "Order of prizes" };
const MEANINGS = {
  points: "Every point counts: play for the largest margin on average.",
  win: "Only who wins counts, and a draw is half a win. The best play then depends on the score.",
  split: "Equal bids share the prize.",
  discard: "After equal bids, nobody gets the prize.",
  carry: "After equal bids the prize goes into a pot, for the winner of the next round. A pot left at the end is lost.",
};

export const FULL_GAME = { cards: 13, objective: "points", ties: "split", order: "random" };

/** The entry of the shipped approximation for these rules, if there is one. It names the `table` that would be exact. */
export function approximationOf(rules) {
  const isFor = (entry) => Object.keys(FULL_GAME).every((rule) => entry.rules[rule] === rules[rule]);
  return server.status.choices.approximated.find(isFor);
}

export function isApproximated(rules) {
  const entry = approximationOf(rules);
  return Boolean(entry) && !server.status.tables.includes(entry.table);
}

/** The page's rules out of an address or an answer, with `usual` for those that it leaves out. */
export function rulesIn(given, usual = FULL_GAME) {
  const rules = Object.fromEntries(Object.keys(usual).map((rule) => [rule, given[rule] ?? usual[rule]]));
  return { ...rules, cards: Number(rules.cards) };
}

export const deckOf = (rules) => upTo(Math.min(rules.cards, server.status.choices.max_cards));

const choiceName = (choice) => AIMS[choice] ?? capital(choice);

function meanings() {
  const entry = ([choice, meaning]) => html`<p><b>${choiceName(choice)}.</b> ${meaning}</p>`;
  return html`
    <details class="meanings">
      <summary>What the aims and tie rules mean</summary>
      ${Object.entries(MEANINGS).map(entry)}
    </details>
  `;
}

/** A control for each rule that `rules` has. `change` gets the one that was changed. */
export function RulesForm({ rules, change, children }) {
  const { max_cards, rules: allChoices } = server.status.choices;
  const control = ([rule, choices]) => html`
    <${Segments}
      name=${rule}
      legend=${LEGENDS[rule] ?? capital(rule)}
      options=${Object.fromEntries(choices.map((choice) => [choice, choiceName(choice)]))}
      chosen=${rules[rule]}
      choose=${(choice) => change({ [rule]: choice })}
    />
  `;
  const offered = Object.entries(allChoices).filter(([rule]) => rule in rules);
  const deck = html`
    <label class="field">
      <span>Deck</span>
      <select value=${rules.cards} onChange=${({ target }) => change({ cards: Number(target.value) })}>
        ${upTo(max_cards).map((size) => html`<option value=${size}>${counted(size, "card")}</option>`)}
      </select>
    </label>
  `;
  return html`<div class="fields">${"cards" in rules && deck}${offered.map(control)}${children}${meanings()}</div>`;
}
