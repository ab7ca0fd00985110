// The first move, as a heat map with downloads.

import { explorerLink, go } from "../core/address.js";
import { apiAddress } from "../core/api.js";
import { useAnswer } from "../core/requests.js";
import { server } from "../core/server.js";
import { html } from "../core/view.js";
import { percent, rank, spoken, upTo } from "../core/words.js";
import { Heading } from "../parts/controls.js";
import { Failure, Waiting } from "../parts/failure.js";
import { heat, HeatMap, provenance, scale } from "../parts/figures.js";
import { RulesForm, rulesIn } from "../parts/rules.js";

function openingTable(opening, rules) {
  const { weights } = opening;
  const prizes = Object.keys(weights).map(Number);

  // A cell has its figure twice, and the screen's width picks one, so that the whole table fits a phone.
  function cell(row, column) {
    const share = weights[prizes[row]][column];
    if (!share) return html`<span class="cell none" aria-label="never">·</span>`;
    return html`
      <span ...${heat(share)}>
        <span class="fine">${percent(share, 1)}</span><span class="coarse">${percent(share)}</span>
      </span>
    `;
  }

  const heading = (showing) => html`
    <a href=${explorerLink(rules, { showing })} aria-label="Explore the ${spoken(showing)} showing">${rank(showing)}</a>
  `;
  const download = (format) => html`
    <a class="button" href=${apiAddress("opening", { ...rules, format })} download="">${format.toUpperCase()}</a>
  `;
  return html`
    <${HeatMap}
      label="Opening table"
      down=${{ title: "Prize showing", cards: prizes, heading }}
      across=${{ title: "Chance of each bid, in percent", cards: upTo(rules.cards) }}
      cell=${cell}
    />
    ${scale("never", "always", "rising")}${provenance(opening)}
    <h2>Download</h2>
    <div class="links">${server.status.choices.opening_formats.map(download)}</div>
    <p class="note">${opening.notes[0]}</p>
  `;
}

export function Opening({ parameters }) {
  const rules = rulesIn(parameters);
  const { answer, error, pending, retry } = useAnswer("opening", rules);
  return html`
    <${Heading} title="The first move">How often the equilibrium bids each card, for each prize that can show first.<//>
    <div class="with-rules">
      <section class="panel" aria-label="Rules">
        <${RulesForm} rules=${rules} change=${(changed) => go("opening", { ...rules, ...changed })} />
      </section>
      <section class="panel opening">
        ${pending && html`<${Waiting}>Working it out…<//>`}
        ${error && html`<${Failure} error=${error} retry=${retry} />`}
        ${answer && openingTable(answer, rules)}
      </section>
    </div>
  `;
}
