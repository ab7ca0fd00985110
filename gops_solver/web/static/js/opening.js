// The first move, as a heat map with downloads.

import { apiAddress, ask, go, link } from "./api.js";
import { h, heading, put } from "./dom.js";
import { heat, heatMap, provenance, scale } from "./figures.js";
import { rulesForm, rulesIn } from "./rules.js";
import { failure, FULL_GAME, status, waitingForSolver } from "./solver.js";
import { percent, rank, spoken, upTo } from "./words.js";

function openingTable(opening) {
  const { rules, weights } = opening;
  const prizes = Object.keys(weights).map(Number);
  const digits = matchMedia("(max-width: 640px)").matches ? 0 : 1; // so that the whole table fits a phone
  const cell = (row, column) => {
    const share = weights[prizes[row]][column];
    return share
      ? h("span.cell", heat(share), percent(share, digits))
      : h("span.cell.none", { "aria-label": "never" }, "·");
  };
  const rowHeading = (showing) => {
    const href = link("explore", { ...rules, objective: null, showing });
    return h("a", { href, "aria-label": `Explore the ${spoken(showing)} showing` }, rank(showing));
  };
  const download = (format) =>
    h("a.button", { href: apiAddress("opening", { ...rules, format }), download: true }, format.toUpperCase());
  return [
    heatMap({
      label: "Opening table",
      rowsTitle: "Prize showing",
      columnsTitle: "Chance of each bid, in percent",
      rows: prizes,
      columns: upTo(rules.cards),
      rowHeading,
      cell,
    }),
    scale("never", "always", "rising"),
    provenance(opening),
    h("h2", {}, "Download"),
    h("div.links", {}, status.choices.opening_formats.map(download)),
    h("p.note", {}, opening.notes[0]),
  ];
}

export function showOpening(view, parameters, signal) {
  const rules = rulesIn(parameters, FULL_GAME);
  const result = h("section.panel.opening");
  async function load() {
    put(result, waitingForSolver("Working it out…"));
    try {
      put(result, openingTable(await ask("GET", "opening", rules, { signal })));
    } catch (error) {
      if (!signal.aborted) put(result, failure(error, signal, load));
    }
  }
  const form = rulesForm(rules, (changed) => go("opening", { ...rules, ...changed }));
  put(
    view,
    heading("The first move", "How often the equilibrium bids each card, for each prize that can show first."),
    h("div.with-rules", {}, h("section.panel.fields", { "aria-label": "Rules" }, form), result),
  );
  load();
}
