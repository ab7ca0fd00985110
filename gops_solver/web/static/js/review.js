// Reviewing the game just played, or an uploaded record.

import { ask, go, link, recall, remember } from "./api.js";
import { h, heading, numberField, problem, prose, put, segments } from "./dom.js";
import { report } from "./report.js";
import { failure, status, waitingForSolver } from "./solver.js";
import { AIMS } from "./words.js";

const ENDGAME = 7; // rounds that are always solved within a request

// A file is kept byte for byte, since it is the server that works out its encoding.
const asText = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const asBytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** The record that the address names, or null. */
async function recordFor({ played, upload }, signal) {
  if (upload) return recall("upload")?.id === upload ? asBytes(recall("upload").bytes) : null;
  if (!played) return null;
  if (recall("played")?.id === played) return recall("played").record;
  return (await ask("GET", `games/${encodeURIComponent(played)}`, {}, { signal })).record;
}

function uploadButton(result) {
  async function chosen({ target }) {
    const [file] = target.files;
    if (!file) return;
    const limit = status.choices.max_upload_bytes;
    if (file.size > limit)
      return put(result, problem(`A record can have ${limit / 1e6} MB at most. Use \`gops review\` for more.`));
    const id = Date.now().toString(36);
    remember("upload", { id, bytes: asText(new Uint8Array(await file.arrayBuffer())) });
    go("review", { upload: id });
  }
  return h(
    "label.button.upload",
    {},
    "Upload a record",
    h("input.unseen", { type: "file", id: "record", onchange: chosen }),
  );
}

function invitation(lost) {
  return h(
    "section.panel.invitation",
    {},
    h("h2", {}, lost ? "That upload stayed in another tab" : "No game to review yet"),
    h("p", {}, prose("Finish a game here, or upload a record from this page, `gops play` or `gops match`.")),
    h("a.button.primary", { href: link("play") }, "Play a game"),
  );
}

export function showReview(view, parameters, signal) {
  const latest = recall("played")?.id;
  const chosen = parameters.upload || parameters.played ? parameters : { played: latest };
  const { played, upload, ...options } = chosen;
  const [result, controls] = [h("div"), h("div.fields")];
  const change = (changed) => go("review", { ...chosen, ...changed });

  function showControls({ game, games, rules }) {
    put(
      controls,
      games > 1 &&
        numberField("game", `Game, of ${games}`, game, { min: 1, max: games }, (game) =>
          change({ game, from_round: null }),
        ),
      rules &&
        segments(
          "seat",
          "Side",
          [
            ["1", "First player"],
            ["2", "Second"],
          ],
          options.seat ?? "1",
          (seat) => change({ seat }),
        ),
      rules &&
        segments("objective", "Judged", Object.entries(AIMS), rules.objective, (objective) => change({ objective })),
    );
  }

  async function load() {
    try {
      const body = await recordFor(chosen, signal);
      if (!body) return put(result, invitation(upload));
      put(result, waitingForSolver("Reviewing…"));
      const review = await ask("POST", "review", options, { signal, body });
      showControls(review);
      put(result, report(review));
    } catch (error) {
      if (signal.aborted) return;
      showControls(error);
      const from_round = error.code === "not-solved" && error.rules.cards - ENDGAME + 1;
      const endgame = h(
        "p",
        {},
        h("a", { href: link("review", { ...chosen, from_round }) }, `Review the last ${ENDGAME} rounds now`),
        ": they need no table.",
      );
      put(result, h("section.panel", {}, failure(error, signal, load), from_round > 1 && endgame));
    }
  }

  const about = "What each bid cost against the equilibrium, and what was luck.";
  put(view, h("div.toolbar", {}, heading("Review a game", about), controls, uploadButton(result)), result);
  load();
}
