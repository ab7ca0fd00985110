// Choosing an opponent: a built-in player, or a table of one's own.

import { refusal } from "../core/api.js";
import { server } from "../core/server.js";
import { html } from "../core/view.js";
import { capital } from "../core/words.js";
import { SaveLink } from "../parts/controls.js";
import { approximationOf, deckOf, prizesOf } from "../parts/rules.js";

export const UPLOAD = {
  name: "upload",
  summary: "A table of your own: a row for each prize, and a weight for each bid.",
};

const SAMPLE = "prize,1,2,3\n1,1,0,0\n2,0.2,0.8,0\n3,0,1,3";

export const usesSolver = ({ name, needs_table }) => needs_table || name === "approximate";

export function opponentsFor(rules) {
  function fits({ name, only_cards }) {
    if (name === "approximate") return approximationOf(rules);
    return only_cards === null || (only_cards === rules.cards && !rules.prize_deck);
  }
  return [...server.status.choices.players.filter(fits), UPLOAD];
}

/** The name and the bytes of the file that this input holds. */
export async function tableIn(input) {
  const [file] = input.files;
  if (!file) throw refusal("bad-input", "Choose the file that holds your table.");
  if (file.size > server.status.choices.max_upload_bytes)
    throw refusal("bad-input", "That file is too large for a table.");
  try {
    return { name: file.name, bytes: await file.arrayBuffer() };
  } catch {
    input.value = ""; // a browser lets a page read a file only as it was when chosen
    throw refusal("bad-input", "The file has changed since you chose it. Choose it again, then deal.");
  }
}

/** A table that bids the lowest card for the lowest prize, and so on up. */
function starterTable(rules) {
  const deck = deckOf(rules);
  const prizes = prizesOf(rules);
  const rows = [...new Set(prizes)].map((prize) => [prize, ...prizes.map((other) => Number(other === prize))]);
  return [["prize", ...deck], ...rows].map((row) => `${row.join()}\n`).join("");
}

const tableField = (input, rules) => html`
  <input
    type="file"
    id="table"
    ref=${input}
    accept=${server.status.choices.table_uploads.join()}
    aria-label="Table file"
  />
  <div class="sample">
    <pre>${SAMPLE}</pre>
    <p class="note">
      This table for three cards bids the 2 for the 2 four times in five.${" "}
      <${SaveLink} text=${starterTable(rules)} name="table-${rules.cards}.csv">Download one for this deck<//> to edit.
    </p>
  </div>
`;

export function Opponents({ rules, chosen, choose, fileInput }) {
  const chip = ({ name }) => html`
    <label key=${name}>
      <input
        type="radio"
        name="opponent"
        aria-describedby="summary"
        checked=${name === chosen.name}
        onChange=${() => choose(name)}
      />
      <span>${name === UPLOAD.name ? "Your table…" : capital(name.replaceAll("-", " "))}</span>
    </label>
  `;
  const group = (legend, members) => html`
    <fieldset class="field"><legend>${legend}</legend><div class="chips">${members.map(chip)}</div></fieldset>
  `;
  const all = opponentsFor(rules);
  return html`
    <div class="opponents">
      ${group("Opponent: the solver", all.filter(usesSolver).reverse())}
      ${group("or a rule of thumb", all.filter((player) => !usesSolver(player)))}
      <p class="summary" id="summary">${chosen.summary}</p>
      ${chosen === UPLOAD && tableField(fileInput, rules)}
    </div>
  `;
}
