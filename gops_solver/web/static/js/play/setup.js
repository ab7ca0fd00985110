// The first view: how the game goes, and the form that deals one.

import { go, link } from "../core/address.js";
import { ask } from "../core/api.js";
import { tab } from "../core/memory.js";
import { useAction } from "../core/requests.js";
import { server } from "../core/server.js";
import { html, useLayoutEffect, useRef, useState } from "../core/view.js";
import { card, SUITS } from "../parts/cards.js";
import { Failure, Waiting, WayToExact } from "../parts/failure.js";
import { firstGame, isApproximated, RulesForm, rulesIn } from "../parts/rules.js";
import { resumeOffers } from "../parts/score.js";
import { Opponents, opponentsFor, tableIn, UPLOAD, usesSolver } from "./opponents.js";

const STAND_IN = "counting"; // offered while the solver is being compiled
const FAN = [
  [12, "mine"],
  [7, "mine"],
  [13, "prizes"],
  [11, "theirs"],
  [1, "theirs"],
];

const welcome = () => html`
  <section class="felt welcome">
    <div class="fan" aria-hidden="true">
      ${FAN.map(([number, side], at) => html`<span style=${{ "--at": at - 2 }}>${card(number, SUITS[side], {})}</span>`)}
    </div>
    <h1>The game of pure strategy</h1>
    <ol>
      <li>You hold the spades, your opponent the clubs. The diamonds are the prizes: ace 1, king 13.</li>
      <li>A prize is turned up, and each of you bids one card in secret.</li>
      <li>The higher bid takes the prize. Both bids are spent, so win cheaply and lose cheaply.</li>
    </ol>
    <a class="button outline" href=${link("follow")}>At a card table? Follow a real game</a>
  </section>
`;

const approximationNote = (rules) => html`
  <section class="panel approximation">
    <p>Until this game is solved, the solver's early rounds are approximate.</p>
    <${WayToExact} rules=${rules} />
  </section>
`;

export function Setup({ children }) {
  const [choice, setChoice] = useState(() => tab.recall("setup") ?? { rules: firstGame() });
  const rules = rulesIn(choice.rules);
  const opponents = opponentsFor(rules);
  const named = (wanted) => opponents.find(({ name }) => name === wanted);
  const opponent = named(choice.opponent) ?? named(isApproximated(rules) ? "approximate" : "equilibrium");
  const fileInput = useRef(null);
  const dealing = useAction();
  const lacksTable = dealing.error?.code === "not-solved";

  function note(changed) {
    setChoice({ ...choice, ...changed });
    tab.remember("setup", { ...choice, ...changed });
  }

  function choose(changed) {
    dealing.cancel();
    note(changed);
  }

  const deal = (name) =>
    dealing.run(async (signal) => {
      const table = name === UPLOAD.name ? await tableIn(fileInput.current) : null;
      const against = table ? { table: table.name } : { opponent: name };
      const game = await ask("POST", "games", { ...rules, ...against }, { signal, body: table?.bytes });
      go("play", { game: game.id });
    });

  function dealStandIn() {
    choose({ opponent: STAND_IN });
    deal(STAND_IN);
  }

  useLayoutEffect(() => {
    if (lacksTable || dealing.error?.mend) dealing.again(); // the table may be there now
  }, [server.changes]);

  const outcome = useRef(null);
  useLayoutEffect(() => {
    if (lacksTable) outcome.current.scrollIntoView({ block: "center" });
  }, [lacksTable]);

  const delayed = dealing.pending && !server.status.ready && usesSolver(opponent);
  const quickOpponents = isApproximated(rules) ? "Approximate or a rule of thumb" : "A smaller deck or a rule of thumb";
  const withRules = (changed) => ({ rules: { ...rules, ...changed } });
  return html`
    ${resumeOffers("play")}
    <div class="lobby">
      ${welcome()}
      <section class="panel setup">
        <h2>New game</h2>
        ${children}
        <${RulesForm}
          rules=${rules}
          change=${(changed) => choose(withRules(changed))}
          tidy=${(changed) => note(withRules(changed))}
        />
        <${Opponents}
          rules=${rules}
          chosen=${opponent}
          choose=${(name) => choose({ opponent: name })}
          fileInput=${fileInput}
        />
        <div class="dealing">
          <button class="button primary large" id="deal" onClick=${() => deal(opponent.name)}>Deal</button>
          ${dealing.pending && html`<${Waiting}>Dealing…<//>`}
          ${delayed && html`<button class="button" onClick=${dealStandIn}>Play ${STAND_IN} now</button>`}
        </div>
        <div class="outcome" ref=${outcome}>
          ${dealing.error && html`<${Failure} error=${dealing.error} retry=${dealing.again} />`}
          ${lacksTable && html`<p class="note">${quickOpponents} plays at once.</p>`}
        </div>
      </section>
      ${isApproximated(rules) && !lacksTable && approximationNote(rules)}
    </div>
  `;
}
