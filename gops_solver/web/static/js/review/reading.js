// How an uploaded file is read: the reader's questions, the answers that the address holds, and the faulty games.

import { amend, go, link } from "../core/address.js";
import { server } from "../core/server.js";
import { html } from "../core/view.js";
import { counted, upTo } from "../core/words.js";
import { prose } from "../parts/controls.js";
import { choiceName, PrizesField } from "../parts/rules.js";

const OPTIONS = ["rules", "cards", "ties", "order", "prize_deck", "from_zero"];
const COLUMN = "column."; // and the role, in an address
const AS_LOGGED = "as logged"; // a choice beside the headings, of which the empty one passes a column over
const FROM_ZERO = { all: "Prizes and bids", bids: "The bids" };
const QUESTIONS = {
  ties: "What became of a tied prize?",
  order: "In which order did the prizes show?",
  from_zero: "Which cards count from 0?",
  columns: "Which column is which?",
};

const rolesIn = (parameters) =>
  Object.keys(parameters)
    .filter((name) => name.startsWith(COLUMN))
    .map((name) => name.slice(COLUMN.length));

/** What the address says about a log, as the server takes it. */
export function readingIn(parameters) {
  const columns = rolesIn(parameters).map((role) => `${role}=${parameters[COLUMN + role]}`);
  return { ...Object.fromEntries(OPTIONS.map((option) => [option, parameters[option]])), column: new Set(columns) };
}

function select(parameters, name, label, options) {
  const choose = ({ target }) => go("review", { ...parameters, [name]: target.value === AS_LOGGED ? null : target.value });
  return html`
    <label class="field" key=${name}>
      <span>${label}</span>
      <select value=${parameters[name] ?? AS_LOGGED} onChange=${choose}>
        <option value=${AS_LOGGED}>As the log shows</option>
        ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
      </select>
    </label>
  `;
}

const named = (choices) => choices.map((choice) => [choice, choiceName(choice)]);

function columnControl(parameters, role, headings) {
  const offered = new Set([...headings, parameters[COLUMN + role]].filter(Boolean));
  const options = [...offered].map((heading) => [heading, heading]);
  return select(parameters, COLUMN + role, `Column for ${role}`, [...options, ["", "None"]]);
}

function Question({ parameters, cause, option, choices, roles }) {
  const answer = (choice) => html`
    <a class="button primary" href=${link("review", { ...parameters, [option]: choice })}>
      ${option === "from_zero" ? FROM_ZERO[choice] : choiceName(choice)}
    </a>
  `;
  // A role that was answered stays, so that the answer can be seen and changed.
  const asked = [...new Set([...rolesIn(parameters), ...roles])].sort();
  return html`
    <section class="panel" id="question">
      <h2>${QUESTIONS[option]}</h2>
      <p role="alert">${prose(cause)}</p>
      <div class="fields">
        ${option === "columns" ? asked.map((role) => columnControl(parameters, role, choices)) : choices.map(answer)}
      </div>
    </section>
  `;
}

export const question = (parameters, asked) => html`<${Question} parameters=${parameters} ...${asked} />`;

/** `columns` has the heading that was used for each role. Only a log has any. */
export function logControls(parameters, { columns = {} }) {
  const { games, rules, max_cards } = server.status.choices;
  const roles = [...new Set([...Object.keys(columns), ...rolesIn(parameters)])];
  if (!roles.length && !OPTIONS.some((option) => option in parameters)) return null;
  const typePrizes = (changed) => amend("review", { ...parameters, ...changed });
  const sizes = upTo(max_cards).map((size) => [size, counted(size, "card")]);
  const prizes = { prize_deck: parameters.prize_deck, cards: Number(parameters.cards) };
  return html`
    <section class="panel" id="log" aria-label="How the log is read">
      <div class="fields">
        ${select(parameters, "rules", "Game played", named(Object.keys(games)))}
        ${select(parameters, "ties", "A tied prize", named(rules.ties))}
        ${select(parameters, "order", "Order of prizes", named(rules.order))}
        ${select(parameters, "cards", "Deck", sizes)}
        <${PrizesField} rules=${prizes} change=${typePrizes} tidy=${typePrizes} />
      </div>
      <details>
        <summary>Columns and counting</summary>
        <div class="fields">
          ${roles.map((role) => columnControl(parameters, role, Object.values(columns)))}
          ${select(parameters, "from_zero", "Counted from 0", Object.entries(FROM_ZERO))}
        </div>
      </details>
    </section>
  `;
}

export function faultyGames({ games, faulty_games, faults }) {
  if (!faulty_games || games === 1) return null;
  return html`
    <details class="panel cut" id="faults">
      <summary>${faulty_games} of the ${games} games ${faulty_games === 1 ? "is" : "are"} faulty, and left out.</summary>
      ${Object.entries(faults).map(([game, fault]) => html`<p><b>Game ${game}.</b> ${prose(fault)}</p>`)}
    </details>
  `;
}
