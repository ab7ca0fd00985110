// The page's own addresses: #/VIEW?PARAMETERS. They hold all that the user has set, so a reload loses nothing.

import { redraw } from "./view.js";

/** An array is one value with commas. A set repeats its parameter. */
export function queryOf(parameters) {
  const pairs = ([name, value]) => (value instanceof Set ? [...value] : [value]).map((one) => [name, one]);
  const given = Object.entries(parameters)
    .filter(([, value]) => value != null)
    .flatMap(pairs);
  const query = new URLSearchParams(given).toString().replaceAll("%2C", ",");
  return query && `?${query}`;
}

export const link = (view, parameters = {}) => `#/${view}${queryOf(parameters)}`;

export function readAddress(address) {
  const [view, query] = address.slice(2).split("?");
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function go(view, parameters) {
  const address = link(view, parameters);
  if (address !== location.hash) history.pushState(null, "", address);
  redraw();
}

/** Like `go`, for a change that Back should not stop at. */
export function amend(view, parameters) {
  history.replaceState(null, "", link(view, parameters));
  redraw();
}

/** The address of a position in the explorer, which shows both aims. */
export function explorerParameters({ cards, ties, order, prize_deck }, position) {
  // At the start a lead and pot of 0 are left out, so that they follow the first cards that are clicked away.
  const atStart = !position.prizes || position.prizes.length === Number(cards);
  const lead = atStart ? position.lead || null : position.lead;
  const pot = atStart || ties !== "carry" ? position.pot || null : position.pot;
  return { cards, ties, order, prize_deck, ...position, lead, pot };
}

export const explorerLink = (rules, position) => link("explore", explorerParameters(rules, position));

addEventListener("hashchange", redraw);
