// What the server has and is doing. It is asked all the time, since another tab or a terminal may change that.

import { ask } from "./api.js";
import { browser } from "./memory.js";
import { redraw } from "./view.js";

const BUSY_POLL_MS = 500;
const IDLE_POLL_MS = 2000;
const PATIENCE_MS = 20_000;

export const server = {
  /** The latest answer to GET /api/status. */
  status: null,
  /** Why there is no later one. */
  error: null,
  /** Goes up whenever a question may have a new answer: the server is back, or its tables have changed. */
  changes: 0,
};

let timer;
let polls = 0;

const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

/** A table that was mended is listed as before, so a solve that is done counts too. */
const knowledge = ({ instance, tables, solve }) => [instance, tables, solve?.state === "done" && solve.id];

function learn(status) {
  if (server.status && (server.error || differ(knowledge(status), knowledge(server.status)))) server.changes += 1;
  if (server.error || differ(status, server.status)) redraw();
  server.status = status;
  server.error = null;
  if (status.solve) browser.remember("running solve", isSolving() ? status.solve : null);
}

export async function refreshStatus() {
  const poll = ++polls;
  clearTimeout(timer);
  try {
    const status = await ask("GET", "status", {}, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (poll === polls) learn(status);
  } catch (error) {
    if (poll === polls) server.error = error;
    redraw();
  }
  if (poll !== polls || document.hidden) return;
  const busy = server.error || !server.status.ready || isSolving();
  timer = setTimeout(refreshStatus, busy ? BUSY_POLL_MS : IDLE_POLL_MS);
}

export const isSolving = () => server.status?.solve?.state === "running";

/** The server's latest solve. One that ran when an earlier server was last heard of has the state "stopped". */
export function latestSolve() {
  const { solve, tables } = server.status;
  if (solve) return solve;
  const lost = browser.recall("running solve");
  return lost && !tables.includes(lost.table) ? { ...lost, state: "stopped" } : null;
}

document.addEventListener("visibilitychange", refreshStatus);
