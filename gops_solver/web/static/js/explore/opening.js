// The first move, as a heat map with downloads.

import { amend, explorerLink, go } from "../core/address.js";
import { apiAddress } from "../core/api.js";
import { useAnswer } from "../core/requests.js";
import { server } from "../core/server.js";
import { html } from "../core/view.js";
import { percent, rank, rising, spoken } from "../core/words.js";
import { Heading } from "../parts/controls.js";
import { Failure, Waiting } from "../parts/failure.js";
import { heat, HeatMap, provenance, scale } from "../parts/figures.js";
import { deckOf, firstGame, RulesForm, rulesIn } from "../parts/rules.js";

function openingTable(opening, rules) {
  const { weights } = opening;
  const prizes = rising(Object.keys(weights));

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
    <a href=${explorerLink(rules, { showing })} aria-label="Explore the ${spoken(showing, rules)} showing">
      ${rank(showing, rules)}
    </a>
  `;
  const download = (format) => html`
    <a class="button" href=${apiAddress("opening", { ...rules, format })} download="">${format.toUpperCase()}</a>
  `;
  return html`
    <${HeatMap}
      label="Opening table"
      down=${{ title: "Prize showing", cards: prizes, heading }}
      across=${{ title: "Chance of each bid, in percent", cards: deckOf(rules), heading: (bid) => rank(bid, rules) }}
      cell=${cell}
    />
    ${scale("never", "always", "rising")}${provenance(opening)}
    <h2>Download</h2>
    <div class="links">${server.status.choices.opening_formats.map(download)}</div>
    <p class="note">${opening.notes[0]}</p>
  `;
}

export function Opening({ parameters }) {
  const rules = Object.keys(parameters).length ? rulesIn(parameters) : firstGame();
  const change = (navigate) => (changed) => navigate("opening", { ...rules, ...changed });
  const { answer, error, pending, retry } = useAnswer("opening", rules);
  return html`
    <${Heading} title="The first move">How often the equilibrium bids each card, for each prize that can show first.<//>
    <div class="with-rules">
      <section class="panel" aria-label="Rules">
        <${RulesForm} rules=${rules} change=${change(go)} tidy=${change(amend)} />
      </section>
      <section class="panel opening">
        ${pending && html`<${Waiting}>Working it out…<//>`}
        ${error && html`<${Failure} error=${error} retry=${retry} />`}
        ${answer && openingTable(answer, rulesIn(answer.rules))}
      </section>
    </div>
  `;
}
