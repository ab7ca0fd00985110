// What the server is doing, in every view. It stays at the foot of the window, so it is seen and moves nothing.

import { ask } from "../core/api.js";
import { hasRounds, hasUnstoredGames, keptGames, recordsOf } from "../core/games.js";
import { browser } from "../core/memory.js";
import { isSolving, latestSolve, refreshStatus, server } from "../core/server.js";
import { html, redraw, useRef } from "../core/view.js";
import { percent, rulesText } from "../core/words.js";
import { prose, SaveLink } from "./controls.js";
import { SolveButton } from "./failure.js";

const KEPT = "What was finished is kept.";

function running({ rules, progress, time_left }) {
  const cancel = () => ask("DELETE", "solve").then(refreshStatus, refreshStatus);
  const left = time_left ? `, about ${time_left} left` : "";
  return html`
    <div class="notice">
      <strong>Solving ${rulesText(rules)}</strong>
      <progress max="1" value=${progress} aria-label="Progress of the solve" />
      <span>${progress ? `${percent(progress)}%${left}` : "Starting, or waiting for another solve of it"}</span>
      <button class="button" onClick=${cancel}>Cancel</button>
    </div>
  `;
}

function ended({ id, rules, state, error }) {
  const endings = {
    done: "is done.",
    cancelled: `was cancelled. ${KEPT}`,
    stopped: `was stopped with the server. ${KEPT}`,
    failed: `failed. ${error}`,
  };
  const dismiss = () => {
    browser.remember("dismissed solve", id);
    redraw();
  };
  return html`
    <div class="notice">
      <p role="status">${prose(`The solve of ${rulesText(rules)} ${endings[state]}`)}</p>
      ${state !== "done" && html`<${SolveButton} rules=${rules}>Go on solving<//>`}
      <button class="button" onClick=${dismiss}>Dismiss</button>
    </div>
  `;
}

function SolveNotice() {
  const solve = latestSolve();
  const watched = useRef(null);
  if (solve?.state === "running") {
    watched.current = solve.id;
    return running(solve);
  }
  if (!solve || solve.id === browser.recall("dismissed solve")) return null;
  const oldNews = solve.state === "done" && solve.id !== watched.current;
  return oldNews ? null : ended(solve);
}

function lostContact() {
  const solve = isSolving() ? ` If it has stopped, so has the solve. ${KEPT}` : "";
  return html`<div class="notice lost"><p role="status">${prose(server.error.message + solve)}</p></div>`;
}

const gettingReady = () => html`
  <div class="notice">
    <p class="waiting" role="status">
      <strong>Getting the solver ready.</strong> On first use it is compiled for this machine, which takes a few
      seconds. The rule-of-thumb opponents play at once.
    </p>
  </div>
`;

const storeIsFull = () => html`
  <div class="notice lost">
    <p role="status">
      This browser's store is full or switched off, so your latest games end with this tab. Save them all. Forgetting
      them under Review then makes room.
    </p>
    <${SaveLink} kind="button" text=${recordsOf(keptGames().filter(hasRounds))} name="gops-games.jsonl">Save games<//>
  </div>
`;

export function Notices() {
  const heard = server.status && !server.error;
  return html`
    <div id="notices">
      ${server.error && lostContact()}
      ${hasUnstoredGames() && storeIsFull()}
      ${heard && !server.status.ready && gettingReady()}
      ${heard && html`<${SolveNotice} />`}
    </div>
  `;
}
