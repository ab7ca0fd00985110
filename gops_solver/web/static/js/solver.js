// What the solver is doing, and what to show where a table is missing: its estimate, a button, progress and a cancel.

import { ask } from "./api.js";
import { announce, h, problem, prose, put, waiting } from "./dom.js";
import { percent, rulesText } from "./words.js";

const POLL_MS = 500;
const changes = new EventTarget();
let timer;

/** The server's latest answer to GET /api/status. */
export let status;

const running = () => status.solve?.state === "running";

export async function refreshStatus() {
  clearTimeout(timer);
  try {
    status = await ask("GET", "status");
  } catch (error) {
    if (!status) throw error;
    put(document.getElementById("activity"), problem(error.message));
    timer = setTimeout(refreshStatus, 4 * POLL_MS);
    return;
  }
  showActivity();
  changes.dispatchEvent(new Event("change"));
  clearTimeout(timer);
  if (!status.ready || running()) timer = setTimeout(refreshStatus, POLL_MS);
}

/** Whether the real game is stored decides how large a deck the page starts with. */
export const FULL_GAME = { cards: 13, objective: "points", ties: "split", order: "random" };
export const fullGameStored = () => status.tables.includes("points-13");
export const firstRules = () => (fullGameStored() ? FULL_GAME : { ...FULL_GAME, cards: 7 });

export const waitingForSolver = (text) => waiting(status.ready ? text : "Waiting for the solver to get ready…");

/** Returns the element and a function that moves it on: rebuilding the button would swallow a click on it. */
function progressLine() {
  const [bar, text] = [h("progress", { max: 1, "aria-label": "Progress of the solve" }), h("span")];
  const cancel = () => ask("DELETE", "solve").then(refreshStatus, refreshStatus);
  const element = h("div.progress", {}, bar, text, h("button.button", { onclick: cancel }, "Cancel"));
  const update = ({ progress, time_left }) => {
    bar.value = progress;
    const left = time_left ? `, about ${time_left} left` : "";
    text.textContent = progress ? `${percent(progress)}%${left}` : "Starting, or waiting for another solve of it";
  };
  return [element, update];
}

const [bannerProgress, updateBanner] = progressLine();
const bannerTitle = h("strong");
const solvingBanner = h("div.banner.solving", {}, bannerTitle, bannerProgress);
const startingBanner = h(
  "div.banner",
  { role: "status" },
  waiting([
    h("strong", {}, "Getting the solver ready. "),
    "On first use it is compiled for this machine, which can take half a minute. " +
      "The rule-of-thumb opponents play at once.",
  ]),
);

function showActivity() {
  const place = document.getElementById("activity");
  const banner = !status.ready ? startingBanner : running() ? solvingBanner : null;
  if (running()) {
    bannerTitle.textContent = `Solving ${rulesText(status.solve.rules)}`;
    updateBanner(status.solve);
  }
  if (place.firstChild !== banner) put(place, banner);
}

/** Offers to solve these rules, and calls `solved` when that is done. It lives until `signal` aborts. */
export function solvePanel(rules, title, signal, solved) {
  const [body, [progress, update]] = [h("div.solve-body"), progressLine()];
  const panel = h("section.solve", {}, h("h2", {}, title), body);
  let prospect, watched;

  const show = (...content) => {
    const focused = body.contains(document.activeElement);
    put(body, content);
    if (focused) body.querySelector("button")?.focus();
  };
  const start = async () => {
    try {
      await ask("POST", "solve", rules);
      watched = true;
      await refreshStatus();
    } catch (error) {
      offer(problem(error.message));
    }
  };

  function offer(note) {
    const { estimate, obstacle, stored } = prospect;
    if (stored) {
      const text = "The table is stored, but holds only what a real game can reach. `gops strategy` answers the rest.";
      return show(h("p", {}, prose(text)), h("button.button", { onclick: solved }, "Try again"));
    }
    show(
      estimate && h("p", {}, `The game of ${rulesText(rules)} is solved once and kept. Estimate: ${estimate.text}.`),
      note,
      obstacle ? problem(obstacle) : h("button.button.primary", { onclick: start }, "Solve it"),
    );
  }

  async function foresee(note) {
    try {
      prospect = await ask("GET", "solve", rules, { signal });
      offer(note);
      follow();
    } catch (error) {
      show(problem(error.message));
    }
  }

  function follow() {
    const { solve } = status;
    if (!panel.isConnected || !prospect || solve?.table !== prospect.table) return;
    if (running()) {
      watched = true;
      update(solve);
      if (!progress.isConnected)
        show(h("p", {}, `Solving ${rulesText(rules)}. The page stays usable meanwhile.`), progress);
    } else if (watched) {
      watched = false;
      announce(`The solve is ${solve.state === "failed" ? "broken off" : solve.state}.`);
      if (solve.state === "done") solved();
      else foresee(solve.error ? problem(solve.error) : h("p.note", {}, "Cancelled. What was finished is kept."));
    }
  }

  show(waitingForSolver("Estimating…"));
  changes.addEventListener("change", follow, { signal });
  foresee();
  return panel;
}

/** What to show for a failed request. `retry` is called once a missing table has been solved. */
export function failure(error, signal, retry) {
  return error.code === "not-solved"
    ? solvePanel(error.rules, "Not solved yet", signal, retry)
    : problem(error.message);
}
