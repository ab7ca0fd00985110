// The cards, rules and score of the explorer's position.

import { link } from "../core/address.js";
import { html } from "../core/view.js";
import { among, rising, spoken } from "../core/words.js";
import { smallCard, SUITS } from "../parts/cards.js";
import { ArrowGroup, TextField } from "../parts/controls.js";
import { deckOf, prizesOf, RulesForm } from "../parts/rules.js";

export const ROWS = { mine: "Your hand", theirs: "Their hand", prizes: "Prizes left" };

export const fullRow = (side, rules) => (side === "prizes" ? prizesOf(rules) : deckOf(rules));

/** `press` takes a card, and whether it was on. */
function Toggles({ id, label, side, rules, on, press, counted, allowed }) {
  const cards = fullRow(side, rules);
  const isOn = among(cards, on);
  const isAllowed = among(cards, allowed ?? cards);
  const toggle = (number, at) => html`
    <button
      class="toggle"
      aria-label=${spoken(number, rules)}
      aria-pressed=${isOn[at]}
      disabled=${!isAllowed[at]}
      onClick=${() => press(number, isOn[at])}
    >
      ${smallCard(number, SUITS[side], rules)}
    </button>
  `;
  return html`
    <div class="row">
      <p class="label">${label}${counted && html`<span class="count">${on.length}</span>`}</p>
      <${ArrowGroup} class="toggles" id=${id} aria-label=${label}>${cards.map(toggle)}<//>
    </div>
  `;
}

/**
 * `taken` has the lead and pot that stand for empty fields. `edit` takes changed parameters, `type` those of a
 * keystroke, and `reset` new rules. The children are a remark.
 */
export function Editor({ rules, position, taken, canShow, edit, type, reset, children }) {
  function row([side, label]) {
    const held = position[side];
    function press(card, wasOn) {
      const cards = wasOn ? held.toSpliced(held.indexOf(card), 1) : rising([...held, card]);
      // The server turns the next prize up again if the order leaves no choice.
      const turnDown = side === "prizes" && (!cards.includes(position.showing) || rules.order !== "random");
      edit({ [side]: cards, ...(turnDown && { showing: null }) });
    }
    return html`<${Toggles} id=${side} label=${label} side=${side} rules=${rules} on=${held} press=${press} counted />`;
  }

  /** Another deck has other cards. Any other rule leaves them, and the score, as they are. */
  function changeRules(changed) {
    const { objective, ...next } = { ...rules, ...changed };
    if (next.cards !== rules.cards || next.prize_deck !== rules.prize_deck) reset(next);
    else edit({ ...next, ...(next.order !== rules.order && { showing: null }) });
  }

  const number = (name, label, disabled) => html`
    <${TextField}
      label=${label}
      value=${position[name]}
      placeholder=${taken[name]}
      disabled=${disabled}
      type=${(text) => type({ [name]: text.trim() || null })}
    />
  `;
  const hasPot = rules.ties === "carry";
  return html`
    <div class="editor">
      <section class="felt" aria-label="Cards" style=${{ "--cards": deckOf(rules).length }}>
        ${Object.entries(ROWS).map(row)}
        <${Toggles}
          id="showing"
          label="Showing"
          side="prizes"
          rules=${rules}
          on=${[position.showing]}
          allowed=${[...new Set(canShow)]}
          press=${(card, wasOn) => edit({ showing: wasOn ? null : card })}
        />
        <p class="remark" role="status">${children}</p>
      </section>
      <section class="panel" aria-label="Rules and score">
        <${RulesForm} rules=${rules} change=${changeRules} tidy=${type}>
          ${number("lead", "Your lead")}${number("pot", "Pot", !hasPot)}
          <a class="button" href=${link("explore", rules)}>Reset</a>
        <//>
      </section>
    </div>
  `;
}
