// The page's own addresses: #/VIEW?PARAMETERS. They hold all that the user has set, so a reload loses nothing.

import { redraw } from "./view.js";

export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  const query = new URLSearchParams(given).toString().replaceAll("%2C", ",");
  return query && `?${query}`;
}

export const link = (view, parameters = {}) => `#/${view}${queryOf(parameters)}`;

export function currentAddress() {
  const [view, query] = location.hash.slice(2).split("?");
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
export function explorerParameters({ cards, ties, order }, position) {
  return { cards, ties, order, ...position, lead: position.lead || null, pot: position.pot || null };
}

export const explorerLink = (rules, position) => link("explore", explorerParameters(rules, position));

addEventListener("hashchange", redraw);
