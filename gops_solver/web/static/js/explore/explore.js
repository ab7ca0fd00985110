// Any position: set it by clicking cards, and see its answer for both aims. The address holds all of it.

import { amend, explorerParameters, go } from "../core/address.js";
import { ask } from "../core/api.js";
import { useAction, useAnswer } from "../core/requests.js";
import { html, useLayoutEffect, useRef, useScrollGoal, useWindowEvent } from "../core/view.js";
import { AIMS, cardsIn } from "../core/words.js";
import { Heading } from "../parts/controls.js";
import { Failure, Waiting } from "../parts/failure.js";
import { firstGame, rulesIn } from "../parts/rules.js";
import { Answer } from "./answer.js";
import { Editor, fullRow, ROWS } from "./editor.js";

const SIDES = Object.keys(ROWS);
const HALF_SET = "Make the three counts equal, and the answer follows.";

function positionIn(parameters, rules) {
  const cards = (side) => [side, side in parameters ? cardsIn(parameters[side]) : fullRow(side, rules)];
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

/** A column loses the focus while it waits, after a step or Back. Its answer takes it back, unless it has moved on. */
function useFocusKept(columns) {
  const held = useRef({});
  useWindowEvent("focusin", ({ target }) => {
    held.current = { aim: target.closest?.(".answer")?.id, byKeyboard: target.matches?.("button:focus-visible") };
  });
  useLayoutEffect(() => {
    const { aim, byKeyboard } = held.current;
    if (!aim || columns[aim].pending || document.activeElement !== document.body) return;
    const next = document.querySelector(`#${aim} .next`);
    ((byKeyboard && next?.querySelector("button")) || next)?.focus({ preventScroll: true });
  }, Object.values(columns).map(({ last }) => last));
}

/** After a step in one column, the eye stays there, on whatever is to be chosen next. */
function useStepping(columns) {
  const aim = useScrollGoal();
  useLayoutEffect(() => {
    if (!aim.current || columns[aim.current].pending) return;
    document.querySelector(`#${aim.current} .next`)?.scrollIntoView({ block: "nearest" });
    // On a phone the other column may lie above, and move this one when its answer comes.
    if (Object.values(columns).every(({ pending }) => !pending)) aim.current = null;
  }, Object.values(columns).map(({ last }) => last));
  return aim;
}

export function Explore({ parameters: given }) {
  const { objective, ...rules } = Object.keys(given).length ? rulesIn(given) : firstGame();
  const { rules: gameName, ...rest } = given;
  const parameters = { ...rules, ...rest };
  const position = positionIn(parameters, rules);
  const legible = !SIDES.flatMap((side) => position[side]).concat(position.showing).some(Number.isNaN);
  const halfSet = legible && rules.cards !== null && new Set(SIDES.map((side) => position[side].length)).size > 1;

  // The address keeps a pot that the tie rule has no use for, so that it is there again with Carry.
  const pot = rules.ties === "carry" ? parameters.pot : null;
  const question = (aim) => (halfSet ? null : { ...parameters, pot, objective: aim, approximate: true });
  // The server takes them in turn, and Hols der Geier has a quick answer only to win.
  const win = useAnswer("position", question("win"));
  const columns = { points: useAnswer("position", question("points")), win };
  const found = columns.points.answer ?? columns.win.answer;
  const refused = [columns.points.error, columns.win.error].find((error) => error?.code === "bad-input" && !error.needs);
  // The answer for points takes an unknown lead as 0. That must not become the lead of the positions that follow.
  const addressOf = (next) => explorerParameters(rules, found.lead_known ? next : { ...next, lead: null });
  const stepping = useAction();
  const steppingIn = useStepping(columns);
  useFocusKept(columns);
  useLayoutEffect(stepping.cancel, [location.hash]); // a step, and its failure, belong to one position

  useLayoutEffect(() => {
    // A link that is copied from here says its rules.
    if (gameName || !("ties" in given)) amend("explore", parameters);
    else if (found && !legible) amend("explore", addressOf(found.position));
  });

  function reset(next) {
    const { objective, ...nextRules } = rulesIn(next);
    const hasPosition = Object.keys(given).some((name) => !(name in rules));
    (hasPosition ? go : amend)("explore", nextRules); // Back stops at a position, but not at each key of typed prizes
  }

  const movesIn = (aim) => ({
    turnUp(showing) {
      steppingIn.current = aim;
      go("explore", addressOf({ ...found.position, showing }));
    },
    play(my_bid, their_bid) {
      steppingIn.current = aim;
      stepping.run(async (signal) => {
        const after = await ask("GET", "step", { ...rules, ...found.position, my_bid, their_bid }, { signal });
        go("explore", addressOf(after.position));
      });
    },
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
      edit=${(changed) => go("explore", { ...parameters, ...changed })}
      type=${(changed) => amend("explore", { ...parameters, ...changed })}
      reset=${reset}
    >
      ${halfSet && HALF_SET}
    <//>
    ${refused && rules.cards !== null && html`<${Failure} error=${refused} />`}
    ${stepping.error && html`<${Failure} error=${stepping.error} retry=${stepping.again} />`}
    <div class="answers">
      ${Object.entries(columns).map(([aim, asked]) => column(aim, asked, halfSet, movesIn(aim)))}
    </div>
  `;
}
