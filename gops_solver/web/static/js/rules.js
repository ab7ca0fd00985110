// The form for choosing rules.

import { h, segments } from "./dom.js";
import { status } from "./solver.js";
import { AIMS, capital, upTo } from "./words.js";

const LEGENDS = { objective: "Aim", ties: "A tied prize", order: "Order of prizes" };

/** The rules named in an address, with `usual` for those that it leaves out. */
export function rulesIn(parameters, usual) {
  const rules = Object.fromEntries(Object.keys(usual).map((rule) => [rule, parameters[rule] ?? usual[rule]]));
  return { ...rules, cards: Number(rules.cards) };
}

/** A control for each rule that `rules` has. `change` gets the one that was changed. */
export function rulesForm(rules, change) {
  const sizes = upTo(status.choices.max_cards).map((size) =>
    h("option", { value: size, selected: size === rules.cards }, `${size} card${size > 1 ? "s" : ""}`),
  );
  const deck = h("select", { id: "cards", onchange: ({ target }) => change({ cards: Number(target.value) }) }, sizes);
  const others = Object.entries(status.choices.rules).filter(([rule]) => rule in rules);
  return [
    h("label.field", {}, h("span", {}, "Deck"), deck),
    others.map(([rule, choices]) => {
      const options = choices.map((choice) => [choice, AIMS[choice] ?? capital(choice)]);
      return segments(rule, LEGENDS[rule] ?? capital(rule), options, rules[rule], (value) => change({ [rule]: value }));
    }),
  ];
}
