// The first view: how the game goes, and the form that deals one.

import { ask, go, link, recall, remember } from "./api.js";
import { card, SUITS } from "./cards.js";
import { h, problem, put } from "./dom.js";
import { rulesForm } from "./rules.js";
import { failure, firstRules, FULL_GAME, fullGameStored, solvePanel, status, waitingForSolver } from "./solver.js";
import { capital } from "./words.js";

const UPLOAD = "upload";
const STAND_IN = "counting"; // offered while the solver is being compiled

function welcome() {
  const fan = [
    [12, "mine"],
    [7, "mine"],
    [13, "prizes"],
    [11, "theirs"],
    [1, "theirs"],
  ];
  return h(
    "section.felt.welcome",
    {},
    h(
      "div.fan",
      { "aria-hidden": true },
      fan.map(([number, side], at) => h("span", { "--at": at - 2 }, card(number, SUITS[side]))),
    ),
    h("h1", {}, "The game of pure strategy"),
    h(
      "ol",
      {},
      h("li", {}, "You hold the spades, your opponent the clubs. The diamonds are the prizes: ace 1, king 13."),
      h("li", {}, "A prize is turned up, and each of you bids one card in secret."),
      h("li", {}, "The higher bid takes the prize. Both bids are spent, so win cheaply and lose cheaply."),
    ),
  );
}

export function showSetup(view, signal, note) {
  const choice = recall("setup") ?? { rules: firstRules(), opponent: "equilibrium" };
  const [opponents, outcome, offer] = [h("div"), h("div.outcome"), h("div.offer")];
  const file = h("input", {
    type: "file",
    id: "table",
    accept: status.choices.table_uploads.join(),
    "aria-label": "Table file",
  });
  let dealing;

  function showOpponents() {
    const players = status.choices.players.filter(({ only_cards }) => [null, choice.rules.cards].includes(only_cards));
    const upload = { name: UPLOAD, summary: "A table of your own: a row for each prize, and a weight for each bid." };
    const all = [...players, upload];
    const chosen = all.find(({ name }) => name === choice.opponent) ?? all[0];
    choice.opponent = chosen.name;
    const group = (legend, members) =>
      h("fieldset.field", {}, h("legend", {}, legend), h("div.chips", {}, members.map(chip)));
    put(
      opponents,
      group("Opponent: the solver", players.filter((player) => player.needs_table).reverse()),
      group(
        "or a rule of thumb",
        all.filter((player) => !player.needs_table),
      ),
      h("p.summary", { id: "summary" }, chosen.summary),
      chosen === upload && file,
    );
  }

  function chip({ name }) {
    const input = { type: "radio", name: "opponent", id: `opponent-${name}`, checked: name === choice.opponent };
    const onchange = () => choose({ opponent: name });
    const label = name === UPLOAD ? "Your table…" : capital(name.replaceAll("-", " "));
    return h("label", {}, h("input", { ...input, "aria-describedby": "summary", onchange }), h("span", {}, label));
  }

  function choose(changed) {
    Object.assign(choice, changed);
    dealing?.abort();
    put(outcome);
    showOpponents();
    remember("setup", choice);
  }

  function dealStandIn() {
    choose({ opponent: STAND_IN });
    deal();
  }

  async function deal() {
    const body = choice.opponent === UPLOAD ? file.files[0] : null;
    if (body === undefined) return put(outcome, problem("Choose the file that holds your table."));
    if (body?.size > status.choices.max_upload_bytes)
      return put(outcome, problem("That file is too large for a table."));
    dealing?.abort();
    dealing = new AbortController();
    const alive = AbortSignal.any([signal, dealing.signal]);
    const opponent = body ? { table: body.name } : { opponent: choice.opponent };
    const instead = h("button.button", { onclick: dealStandIn }, `Play ${STAND_IN} now`);
    const delayed = !status.ready && status.choices.players.find(({ name }) => name === choice.opponent)?.needs_table;
    put(outcome, waitingForSolver("Dealing…"), delayed && instead);
    try {
      const game = await ask("POST", "games", { ...choice.rules, ...opponent }, { signal: alive, body });
      go("play", { game: game.id });
    } catch (error) {
      if (alive.aborted) return;
      const meanwhile =
        error.code === "not-solved" && h("p.note", {}, "A smaller deck or a rule of thumb plays at once.");
      put(outcome, failure(error, alive, deal), meanwhile);
    }
  }

  if (!fullGameStored()) {
    const solved = () =>
      put(offer, h("section.solve", {}, h("h2", {}, "The full game is solved"), "Choose 13 cards, and deal."));
    put(offer, solvePanel(FULL_GAME, "Small decks play at once. The full one needs solving.", signal, solved));
  }
  history.replaceState(null, "", link("play", { new: 1 })); // so that Back leads here, not to the open game
  showOpponents();
  const form = h(
    "section.panel.setup",
    {},
    h("h2", {}, "New game"),
    note,
    h(
      "div.fields",
      {},
      rulesForm(choice.rules, (changed) => choose({ rules: { ...choice.rules, ...changed } })),
    ),
    opponents,
    h("button.button.primary.large", { id: "deal", onclick: deal }, "Deal"),
    outcome,
  );
  put(view, h("div.lobby", {}, welcome(), form, offer));
}
