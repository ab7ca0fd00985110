// Any position: set it by clicking cards, and see its answer for both aims. The address holds all of it.

import { amend, explorerParameters, go } from "../core/address.js";
import { ask } from "../core/api.js";
import { useAction, useAnswer } from "../core/requests.js";
import { html, useLayoutEffect, useRef } from "../core/view.js";
import { AIMS, cardsIn } from "../core/words.js";
import { Heading } from "../parts/controls.js";
import { Failure, Waiting } from "../parts/failure.js";
import { deckOf, FULL_GAME, rulesIn } from "../parts/rules.js";
import { Answer } from "./answer.js";
import { Editor, ROWS } from "./editor.js";

const SIDES = Object.keys(ROWS);
const HALF_SET = "Make the three counts equal, and the answer follows.";

function positionIn(parameters, deck) {
  const cards = (side) => [side, side in parameters ? cardsIn(parameters[side]) : deck];
  const [showing] = cardsIn(parameters.showing ?? "");
  return { ...Object.fromEntries(SIDES.map(cards)), showing, lead: parameters.lead, pot: parameters.pot };
}

/** The answer before stays, dimmed and inert, until this one is there. */
function column(aim, { pending, last, retry }, halfSet, moves) {
  function content() {
    if (last.answer) return html`<${Answer} answer=${last.answer} ...${moves} />`;
    if (last.error?.needs) return html`<p class="note">${last.error.message}</p>`;
    if (last.error) return last.error.code !== "bad-input" && html`<${Failure} error=${last.error} retry=${retry} />`;
    return !halfSet && html`<${Waiting}>Working it out…<//>`;
  }
  return html`
    <section class="panel answer" id=${aim} aria-busy=${pending} inert=${pending}>
      <h2>${AIMS[aim]}</h2>${content()}
    </section>
  `;
}

/** After a step in one column, the eye and the keyboard stay there, on whatever is to be chosen next. */
function useStepping(columns) {
  const aim = useRef(null);
  useLayoutEffect(() => {
    if (!aim.current || columns[aim.current].pending) return;
    const next = document.querySelector(`#${aim.current} .next`);
    (next?.querySelector("button") ?? next)?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    // On a phone the other column may lie above, and move this one when its answer comes.
    if (Object.values(columns).every(({ pending }) => !pending)) aim.current = null;
  }, Object.values(columns).map(({ last }) => last));
  return aim;
}

export function Explore({ parameters }) {
  const { objective, ...usual } = FULL_GAME;
  const rules = rulesIn(parameters, usual);
  const position = positionIn(parameters, deckOf(rules));
  const legible = !SIDES.flatMap((side) => position[side]).concat(position.showing).some(Number.isNaN);
  const halfSet = legible && new Set(SIDES.map((side) => position[side].length)).size > 1;

  const question = (aim) => (halfSet ? null : { ...rules, ...parameters, objective: aim, approximate: true });
  const columns = { points: useAnswer("position", question("points")), win: useAnswer("position", question("win")) };
  const found = columns.points.answer ?? columns.win.answer;
  const refused = [columns.points.error, columns.win.error].find((error) => error?.code === "bad-input" && !error.needs);
  // The answer for points takes an unknown lead as 0. That must not become the lead of the positions that follow.
  const addressOf = (next) => explorerParameters(rules, found.lead_known ? next : { ...next, lead: null });
  const stepping = useAction();
  const steppingIn = useStepping(columns);

  useLayoutEffect(() => {
    // A link that is copied from here says its rules.
    if (!("cards" in parameters)) amend("explore", { ...rules, ...parameters });
    else if (found && !legible) amend("explore", addressOf(found.position));
  });

  function change(navigate, changed) {
    stepping.cancel();
    steppingIn.current = null;
    navigate("explore", { ...rules, ...parameters, ...changed });
  }

  function stepTo(aim, next) {
    steppingIn.current = aim;
    go("explore", addressOf(next));
  }

  const movesIn = (aim) => ({
    turnUp: (showing) => stepTo(aim, { ...found.position, showing }),
    play: (my_bid, their_bid) =>
      stepping.run(async (signal) => {
        const after = await ask("GET", "step", { ...rules, ...found.position, my_bid, their_bid }, { signal });
        stepTo(aim, after.position);
      }),
  });

  return html`
    <${Heading} title="Explore a position">
      Click cards to put them in or take them out. The address of this page is the position.
    <//>
    <${Editor}
      rules=${rules}
      position=${{ ...position, showing: position.showing ?? found?.position.showing }}
      taken=${{ lead: found?.lead_known ? found.position.lead : "?", pot: found?.position.pot }}
      canShow=${found?.can_show ?? position.prizes}
      edit=${(changed) => change(go, changed)}
      type=${(changed) => change(amend, changed)}
      reset=${(changed) => go("explore", changed)}
    >
      ${halfSet && HALF_SET}
    <//>
    ${refused && html`<${Failure} error=${refused} />`}
    ${stepping.error && html`<${Failure} error=${stepping.error} retry=${stepping.again} />`}
    <div class="answers">
      ${Object.entries(columns).map(([aim, asked]) => column(aim, asked, halfSet, movesIn(aim)))}
    </div>
  `;
}
