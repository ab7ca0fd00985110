// The form for choosing rules, and what the choices mean. Here a prize deck is text, as typed and as an address has it.

import { ask } from "../core/api.js";
import { useAnswer } from "../core/requests.js";
import { server } from "../core/server.js";
import { html, useLayoutEffect } from "../core/view.js";
import { AIMS, capital, cardsIn, counted, rising, upTo } from "../core/words.js";
import { Segments, TextField } from "./controls.js";

const GAMES = { gops: "GOPS", geier: "Hols der Geier" };
const LEGENDS = { objective: "Aim", ties: "A tied prize", order: "Order of prizes" };
const MEANINGS = {
  gops: "The game with playing cards: 13 a hand, to win, with carry.",
  geier: "Fifteen cards a hand, and the prizes −5 to −1 and 1 to 10. The lower bid must take a negative stake.",
  points: "Every point counts: play for the largest margin on average.",
  win: "Only who wins counts, and a draw is half a win. The best play then depends on the score.",
  split: "Equal bids share the prize.",
  discard: "After equal bids, nobody gets the prize.",
  carry: "After equal bids the prize goes into a pot, for the winner of the next round. A pot left at the end is lost.",
  listed: "Other prizes may be negative, zero or repeated. In this order they show as you typed them.",
};

/** What an address leaves out is as on the command line. */
const USUAL = { cards: 13, objective: "points", ties: "split", order: "random", prize_deck: null };

export const namedGame = (name) => rulesIn(server.status.choices.games[name] ?? {});
export const firstGame = () => namedGame("gops");

/** The page's rules out of an address or an answer. */
export function rulesIn(given) {
  const usual = given.rules ? namedGame(given.rules) : USUAL;
  const rules = Object.fromEntries(Object.keys(USUAL).map((rule) => [rule, given[rule] ?? usual[rule]]));
  const prize_deck = rules.prize_deck && String(rules.prize_deck);
  const isUncounted = given.prize_deck && !given.cards; // until the server has read the list
  return { ...rules, cards: isUncounted ? null : Number(rules.cards), prize_deck };
}

/** Whether `other` has the same for each rule that `rules` has. */
const agree = (rules, other) => Object.keys(rules).every((rule) => rules[rule] === other[rule]);

/** The entry of the shipped approximation for these rules, if there is one. It names the `table` that would be exact. */
export const approximationOf = (rules) =>
  server.status.choices.approximated.find((entry) => agree(rulesIn(entry.rules), rules));

export function isApproximated(rules) {
  const entry = approximationOf(rules);
  return Boolean(entry) && !server.status.tables.includes(entry.table);
}

export const deckOf = (rules) => upTo(Math.min(rules.cards, server.status.choices.max_cards));

/** All the prizes, in rising order. */
export const prizesOf = (rules) =>
  rules.prize_deck ? rising(cardsIn(String(rules.prize_deck)).filter(Number.isFinite)) : deckOf(rules);

// The server reads a typed list. Asked so, it keeps the order, which matters if "Listed" is chosen afterwards.
const listQuestion = (prize_deck) => ({ prize_deck, order: "listed" });
const asRead = ({ cards, prize_deck }) => ({ cards, prize_deck: prize_deck?.join() ?? null });

export async function withPrizesRead(rules, signal) {
  if (!rules.prize_deck) return rules;
  return { ...rules, ...asRead(await ask("GET", "rules", listQuestion(rules.prize_deck), { signal })) };
}

export function PrizesField({ rules, change, tidy }) {
  const { answer, error } = useAnswer("rules", rules.prize_deck ? listQuestion(rules.prize_deck) : null);
  useLayoutEffect(() => {
    if (answer && !agree(asRead(answer), rules)) tidy(asRead(answer));
  }, [answer]);
  return html`
    <${TextField}
      label="Other prizes"
      kind="wide"
      value=${rules.prize_deck}
      placeholder="such as -2,0,3,3,5-8"
      type=${(text) => change({ prize_deck: text.trim() || null, cards: null })}
    />
    ${error?.code === "bad-input" && html`<p class="fault" role="status">${error.message}</p>`}
  `;
}

export const choiceName = (choice) => GAMES[choice] ?? AIMS[choice] ?? capital(choice);
const labelled = (choices) => Object.fromEntries(choices.map((choice) => [choice, choiceName(choice)]));

function meanings() {
  const entry = ([choice, meaning]) => html`<p><b>${choiceName(choice)}.</b> ${meaning}</p>`;
  return html`
    <details class="meanings">
      <summary>What the games and rules mean</summary>
      ${Object.entries(MEANINGS).map(entry)}
    </details>
  `;
}

function deckControls(rules, change, tidy) {
  const { games, max_cards } = server.status.choices;
  const names = Object.keys(games);
  const resize = ({ target }) => change({ cards: Number(target.value), prize_deck: null });
  return html`
    <${Segments}
      name="game"
      legend="Game"
      options=${labelled(names)}
      chosen=${names.find((name) => agree(rules, namedGame(name)))}
      choose=${(name) => change(namedGame(name))}
    />
    <label class="field">
      <span>Deck</span>
      <select value=${rules.cards} onChange=${resize}>
        ${upTo(max_cards).map((size) => html`<option value=${size}>${counted(size, "card")}</option>`)}
      </select>
    </label>
    <${PrizesField} rules=${rules} change=${change} tidy=${tidy} />
  `;
}

/** A control for each rule that `rules` has. `change` gets those that were changed, and `tidy` the prizes as read. */
export function RulesForm({ rules, change, tidy = change, children }) {
  const isOffered = (choice) => choice !== "listed" || rules.prize_deck || rules.order === choice;
  const control = ([rule, choices]) => html`
    <${Segments}
      name=${rule}
      legend=${LEGENDS[rule] ?? capital(rule)}
      options=${labelled(choices.filter(isOffered))}
      chosen=${rules[rule]}
      choose=${(choice) => change({ [rule]: choice })}
    />
  `;
  const offered = Object.entries(server.status.choices.rules).filter(([rule]) => rule in rules);
  return html`
    <div class="fields">
      ${"cards" in rules && deckControls(rules, change, tidy)}${offered.map(control)}${children}${meanings()}
    </div>
  `;
}
