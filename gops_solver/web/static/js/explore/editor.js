// The cards, rules and score of the explorer's position.

import { link } from "../core/address.js";
import { html } from "../core/view.js";
import { spoken } from "../core/words.js";
import { smallCard, SUITS } from "../parts/cards.js";
import { ArrowGroup, NumberField } from "../parts/controls.js";
import { deckOf, RulesForm } from "../parts/rules.js";

export const ROWS = { mine: "Your hand", theirs: "Their hand", prizes: "Prizes left" };

function Toggles({ id, label, suit, deck, on, press, counted, allowed = deck }) {
  const toggle = (number) => html`
    <button
      class="toggle"
      aria-label=${spoken(number)}
      aria-pressed=${on.includes(number)}
      disabled=${!allowed.includes(number)}
      onClick=${() => press(number)}
    >
      ${smallCard(number, suit)}
    </button>
  `;
  return html`
    <div class="row">
      <p class="label">${label}${counted && html`<span class="count">${on.length}</span>`}</p>
      <${ArrowGroup} class="toggles" id=${id} aria-label=${label}>${deck.map(toggle)}<//>
    </div>
  `;
}

/**
 * `taken` has the lead and pot that stand for empty fields. `edit` takes changed parameters, `type` those of a
 * keystroke, and `reset` new rules. The children are a remark.
 */
export function Editor({ rules, position, taken, canShow, edit, type, reset, children }) {
  const deck = deckOf(rules);

  function row([side, label]) {
    const held = position[side];
    function press(card) {
      // The server turns the next prize up again if the order leaves no choice.
      const turnDown = side === "prizes" && (card === position.showing || rules.order !== "random");
      const cards = deck.filter((number) => held.includes(number) !== (number === card));
      edit({ [side]: cards, ...(turnDown && { showing: null }) });
    }
    return html`
      <${Toggles} id=${side} label=${label} suit=${SUITS[side]} deck=${deck} on=${held} press=${press} counted />
    `;
  }

  function changeRules(changed) {
    if (changed.cards) reset({ ...rules, ...changed });
    else edit({ ...changed, ...(changed.order && { showing: null }), ...(changed.ties && { pot: null }) });
  }

  const number = (name, label, min) => html`
    <${NumberField}
      label=${label}
      value=${position[name] ?? ""}
      placeholder=${taken[name]}
      min=${min}
      type=${(text) => type({ [name]: text || null })}
    />
  `;
  return html`
    <div class="editor">
      <section class="felt" aria-label="Cards" style=${{ "--cards": deck.length }}>
        ${Object.entries(ROWS).map(row)}
        <${Toggles}
          id="showing"
          label="Showing"
          suit=${SUITS.prizes}
          deck=${deck}
          on=${[position.showing]}
          allowed=${canShow}
          press=${(card) => edit({ showing: card === position.showing ? null : card })}
        />
        <p class="remark" role="status">${children}</p>
      </section>
      <section class="panel" aria-label="Rules and score">
        <${RulesForm} rules=${rules} change=${changeRules}>
          ${number("lead", "Your lead")}${rules.ties === "carry" && number("pot", "Pot", 0)}
          <a class="button" href=${link("explore", rules)}>Reset</a>
        <//>
      </section>
    </div>
  `;
}
