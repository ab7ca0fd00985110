// Ways to show numbers. Every colour and every bar has its figure beside it.

import { h, scrolling, withArrows } from "./dom.js";
import { boundText, percent, rank, sourceText } from "./words.js";

export function provenance({ source, error_bound }) {
  const label = source === "precomputed" && h("span.tag", {}, "Precomputed");
  return h("p.provenance", {}, label, `${sourceText(source)} ${boundText(error_bound)}`);
}

/** A probability as a bar, which is full at `most`. */
export function shareBar(share, most) {
  const text = share ? `${percent(share, 1)}%` : "–";
  return h("span.bar", { "--share": share / most }, h("span", {}, text), h("i"));
}

/** The attributes that colour a cell: `amount` is from −1 (bad for you) to 1 (good). */
export function heat(amount) {
  const strength = Math.abs(amount) ** 0.7; // the power tells small amounts apart
  return { class: amount < 0 ? "bad" : "good", "--heat": `${(100 * strength).toFixed(0)}%` };
}

/** A grid with cards along both edges. `cell(row, column)` draws each; `marked` picks out some of those cards. */
export function heatMap({ label, rowsTitle, columnsTitle, rows, columns, cell, rowHeading, marked = () => false }) {
  const edge = (scope, number) =>
    h(
      "th",
      { scope },
      (scope === "row" && rowHeading?.(number)) ||
        h("span", { class: marked(scope, number) && "marked" }, rank(number)),
    );
  const body = rows.map((number, row) =>
    h(
      "tr",
      {},
      edge("row", number),
      columns.map((_, column) => h("td", {}, cell(row, column))),
    ),
  );
  const grid = h(
    "table.heat-map",
    { "aria-label": label },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("td"),
        columns.map((number) => edge("col", number)),
      ),
    ),
    h("tbody", {}, body),
  );
  return h(
    "div.axes",
    { "--columns": columns.length },
    h("p.label.across", {}, columnsTitle),
    h("p.label.down", {}, rowsTitle),
    grid.querySelector("button") ? h("div.scrolling", {}, withArrows(grid, columns.length)) : scrolling(label, grid),
  );
}

export function scale(low, high, kind) {
  return h("p.scale", { "aria-hidden": true }, low, h(`i.${kind}`), high);
}
