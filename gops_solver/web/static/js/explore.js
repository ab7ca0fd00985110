// Any position: set it by clicking cards, and see its answer for both aims. The address holds all of it.

import { ask, go, link } from "./api.js";
import { answerPanel } from "./answer.js";
import { smallCard, SUITS } from "./cards.js";
import { h, heading, numberField, problem, put, withArrows } from "./dom.js";
import { rulesForm, rulesIn } from "./rules.js";
import { failure, firstRules, status, waitingForSolver } from "./solver.js";
import { AIMS, spoken, upTo } from "./words.js";

const ROWS = { mine: "Your hand", theirs: "Their hand", prizes: "Prizes left" };

// Kept from one position to the next, so that the page does not jump while an answer is on its way.
const columns = { points: h("div.answer"), win: h("div.answer") };
const answers = h("div.answers", {}, Object.values(columns));

function toggles({ id, label, suit, deck, isOn, press, count, allowed = deck }) {
  const buttons = deck.map((number) => {
    const named = { id: `${id}-${number}`, "aria-label": spoken(number), "aria-pressed": isOn(number) };
    const disabled = !allowed.includes(number);
    return h("button.toggle", { ...named, disabled, onclick: () => press(number) }, smallCard(number, suit));
  });
  return h(
    "div.row",
    {},
    h("p.label", {}, label, count != null && h("span.count", {}, count)),
    withArrows(h("div.toggles", { id, role: "group", "aria-label": label }, buttons)),
  );
}

function editor(rules, position, deck, allowed = position.prizes) {
  const edit = (changed) => go("explore", { ...rules, ...position, ...changed });
  const row = ([side, label]) => {
    const held = (number) => position[side].includes(number);
    const press = (clicked) => {
      // The server turns the next prize up again if the order leaves no choice.
      const hidden = side === "prizes" && (clicked === Number(position.showing) || rules.order !== "random");
      edit({
        [side]: deck.filter((number) => held(number) !== (number === clicked)),
        ...(hidden && { showing: null }),
      });
    };
    return toggles({ id: side, label, suit: SUITS[side], deck, isOn: held, press, count: position[side].length });
  };
  const isShowing = (number) => number === Number(position.showing);
  const turnUp = (number) => edit({ showing: isShowing(number) ? null : number });
  const showing = toggles({
    id: "showing",
    label: "Showing",
    suit: SUITS.prizes,
    deck,
    isOn: isShowing,
    press: turnUp,
    allowed,
  });

  const changeRules = (changed) => {
    if (changed.cards) return go("explore", { ...rules, ...changed });
    edit({ ...changed, ...(changed.order && { showing: null }), ...(changed.ties && { pot: null }) });
  };
  return h(
    "div.editor",
    {},
    h("section.felt", { "aria-label": "Cards", "--cards": deck.length }, Object.entries(ROWS).map(row), showing),
    h(
      "section.panel.fields",
      { "aria-label": "Rules and score" },
      rulesForm(rules, changeRules),
      numberField("lead", "Your lead", position.lead ?? 0, {}, (lead) => edit({ lead })),
      rules.ties === "carry" && numberField("pot", "Pot", position.pot ?? 0, { min: 0 }, (pot) => edit({ pot })),
      h("a.button", { href: link("explore", rules) }, "Reset"),
    ),
  );
}

/** What an editor shows. Replacing one that is right already could swallow a click, or what is being typed. */
const pressed = (editor) =>
  [...editor.querySelectorAll(".toggle")].map((card) => card.ariaPressed + card.disabled).join();

export function showExplore(view, parameters, signal) {
  const { objective, ...usual } = firstRules();
  const rules = rulesIn(parameters, usual);
  const deck = upTo(Math.min(rules.cards, status.choices.max_cards));
  const cardsIn = (text) => text?.split(",").filter(Boolean).map(Number) ?? deck;
  const { showing, lead, pot } = parameters;
  const sets = Object.fromEntries(Object.keys(ROWS).map((side) => [side, cardsIn(parameters[side])]));
  const [top, trouble] = [h("div", {}, editor(rules, { ...sets, showing, lead, pot }, deck)), h("div")];

  async function step(position, my_bid, their_bid) {
    try {
      const next = await ask("GET", "step", { ...rules, ...position, my_bid, their_bid }, { signal });
      go("explore", { ...rules, ...next.position });
      view.focus({ preventScroll: true });
      scrollTo(0, 0);
    } catch (error) {
      put(trouble, problem(error.message));
    }
  }

  async function answer(aim) {
    const column = columns[aim];
    const titled = (content) => h("section.panel", {}, h("h2", {}, AIMS[aim]), content);
    if (!column.firstChild) put(column, titled(waitingForSolver("Working it out…")));
    column.setAttribute("aria-busy", true);
    try {
      const found = await ask("GET", "position", { ...rules, ...parameters, objective: aim }, { signal });
      // The server has read the cards however they were typed, and knows which prize must show.
      const corrected = editor(rules, found.position, deck, found.can_show);
      if (pressed(corrected) !== pressed(top)) put(top, corrected);
      const open = (changed) => link("explore", { ...rules, ...found.position, ...changed });
      put(column, titled(answerPanel(found, open, (mine, theirs) => step(found.position, mine, theirs))));
    } catch (error) {
      if (signal.aborted) return;
      if (error.code === "bad-input") put(trouble, problem(error.message));
      put(column, error.code !== "bad-input" && titled(failure(error, signal, () => answer(aim))));
    }
    column.removeAttribute("aria-busy");
  }

  if (!answers.isConnected) Object.values(columns).forEach((column) => put(column));
  const about = "Click cards to put them in or take them out. The address of this page is the position.";
  put(view, heading("Explore a position", about), top, trouble, answers);
  // A link without rules must not change its meaning once the full game is stored.
  history.replaceState(null, "", link("explore", { ...rules, ...parameters }));
  Object.keys(columns).forEach(answer);
}
