// What stands in place of an answer: a wait, an error with the button that may cure it, or the offer of a solve.

import { ask } from "../core/api.js";
import { useAction, useAnswer } from "../core/requests.js";
import { isSolving, refreshStatus, server } from "../core/server.js";
import { html, useLayoutEffect, useRef, useState } from "../core/view.js";
import { percent, rulesText } from "../core/words.js";
import { prose } from "./controls.js";
import { rulesIn } from "./rules.js";

export const Waiting = ({ children }) => html`
  <p class="waiting">${server.status.ready ? children : "Waiting for the solver to get ready…"}</p>
`;

/** It scrolls into view when it appears, unless it is about what is still being typed. Its children are buttons. */
export function Problem({ text, children }) {
  const box = useRef(null);
  useLayoutEffect(() => {
    if (document.activeElement.type !== "text") box.current.scrollIntoView({ block: "nearest" });
  }, [text]);
  return html`<div class="problem" ref=${box}><p role="alert">${prose(text)}</p>${children}</div>`;
}

export function SolveButton({ rules, children }) {
  const starting = useAction();
  const start = () =>
    starting.run(async () => {
      await ask("POST", "solve", rulesIn(rules));
      await refreshStatus();
    });
  if (isSolving()) return html`<p>The game of ${rulesText(server.status.solve.rules)} is being solved.</p>`;
  // "busy" means that another tab was quicker. The status tells of that solve, and of its end.
  const refused = starting.error && starting.error.code !== "busy";
  return html`
    <button class="button primary" aria-disabled=${starting.pending} onClick=${start}>${children}</button>
    ${refused && html`<${Problem} text=${starting.error.message} />`}
  `;
}

function offer(rules, { stored, estimate, progress, obstacle }) {
  if (stored) {
    const text = "The table is stored, but holds only what a real game can reach. `gops strategy` answers the rest.";
    return html`<p>${prose(text)}</p>`;
  }
  const begun = progress > 0 ? `${percent(progress)}% of it is done. ` : "";
  return html`
    ${estimate &&
    html`<p>The game of ${rulesText(rules)} is solved once and kept. ${begun}Estimate: ${estimate.text}.</p>`}
    ${obstacle ? html`<p>${prose(obstacle)}</p>` : html`<${SolveButton} rules=${rules}>Solve it<//>`}
  `;
}

function SolveOffer({ rules, title }) {
  const { answer, error, retry } = useAnswer("solve", rulesIn(rules));
  useLayoutEffect(() => {
    if (answer && !isSolving()) retry(); // a solve that ended early has changed what is left to do
  }, [isSolving()]);
  return html`
    <section class="solve">
      <h2>${title}</h2>
      <div class="solve-body">
        ${answer && offer(rules, answer)}
        ${error && html`<${Failure} error=${error} retry=${retry} />`}
        ${!answer && !error && html`<${Waiting}>Estimating…<//>`}
      </div>
    </section>
  `;
}

function strategyCommand(rules, position) {
  const given = Object.entries({ ...rulesIn(rules), ...position }).filter(([, value]) => value != null);
  const flags = given.map(([name, value]) => `--${name.replace("_", "-")}=${value}`);
  return `gops strategy ${flags.join(" ")}`;
}

/** The estimate takes the server some time, so it is asked for only when this is opened. */
export function WayToExact({ rules, position }) {
  const [open, setOpen] = useState(false);
  const alone = open && position?.showing != null;
  return html`
    <details class="exact" onToggle=${({ target }) => setOpen(target.open)}>
      <summary>Make it exact</summary>
      ${open && html`<${SolveOffer} rules=${rules} title="Solve the whole game" />`}
      ${alone && html`<p>Or only this position, in a terminal: <code>${strategyCommand(rules, position)}</code></p>`}
    </details>
  `;
}

export function Failure({ error, retry }) {
  if (error.code === "not-solved") return html`<${SolveOffer} rules=${error.rules} title="Not solved yet" />`;
  // Cards that are set by clicking pass through such positions, so this one neither alarms nor scrolls.
  if (error.code === "unreal") return html`<p class="note">${prose(error.message)}</p>`;
  if (error.mend) return html`<${Problem} text=${error.cause}><${SolveButton} rules=${error.mend}>Mend it<//><//>`;
  const mayPass = error.code !== "bad-input" && error.code !== "no-game";
  return html`
    <${Problem} text=${error.message}>${mayPass && html`<button class="button" onClick=${retry}>Try again</button>`}<//>
  `;
}
