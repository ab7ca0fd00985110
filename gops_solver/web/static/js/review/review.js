// Reviewing a game of this browser or of an uploaded file, with the player's habits over the games beside it.

import { amend, go, link } from "../core/address.js";
import { refusal } from "../core/api.js";
import { forgetGames, hasRounds, keptGames, recordsOf } from "../core/games.js";
import { newId, tab } from "../core/memory.js";
import { useAction, useAnswer } from "../core/requests.js";
import { server } from "../core/server.js";
import { html, useLayoutEffect, useMemo, useScrollGoal } from "../core/view.js";
import { AIMS, counted } from "../core/words.js";
import { Heading, prose, SaveLink, Segments, TextField } from "../parts/controls.js";
import { Failure, Waiting } from "../parts/failure.js";
import { Habits } from "./habits.js";
import { faultyGames, logControls, question, readingIn } from "./reading.js";
import { Report } from "./report.js";

const SEATS = { 1: "First player", 2: "Second" };

// A file is kept byte for byte, since it is the server that works out its encoding.
const asText = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const asBytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** As many games as one upload can hold: the latest, unless the one `at` that place would not be among them. */
function oneUpload(games, at) {
  function firstThatFits(end) {
    let room = server.status.choices.max_upload_bytes;
    return games.slice(0, end).findLastIndex(({ record }) => (room -= record.length) < 0) + 1;
  }
  const end = firstThatFits(games.length) <= at ? games.length : at + 1;
  const first = firstThatFits(end);
  return { body: recordsOf(games.slice(first, end)), game: at - first + 1 };
}

/** The file that the address names as `body`, and perhaps the `game` to begin with. Or else why it is `missing`. */
function useRecords({ upload, played }) {
  const uploaded = useMemo(() => {
    const text = upload && tab.recall(`upload ${upload}`);
    return typeof text === "string" ? asBytes(text) : null;
  }, [upload]);
  if (upload) return uploaded ? { body: uploaded } : { missing: "That upload is no longer kept. Upload it again" };

  const games = keptGames().filter(hasRounds);
  const at = games.findLastIndex((game) => (played ? game.id === played : game.over));
  if (played && at < 0) return { missing: "That game is not kept in this browser" };
  if (!games.length) return { missing: "No game to review yet" };
  return oneUpload(games, at < 0 ? games.length - 1 : at);
}

function UploadButton({ uploading }) {
  const chosen = ({ target }) =>
    uploading.run(async () => {
      const [file] = target.files;
      target.value = ""; // so that the same file counts as a choice again, once it is corrected
      if (!file) return;
      const limit = server.status.choices.max_upload_bytes;
      if (file.size > limit)
        throw refusal("bad-input", `A record can have ${limit / 1e6} MB at most. Use \`gops review\` for more.`);
      const id = newId();
      tab.remember(`upload ${id}`, asText(new Uint8Array(await file.arrayBuffer())));
      go("review", { upload: id });
    });
  return html`
    <label class="button upload">
      Upload a record<input class="unseen" type="file" id="record" onChange=${chosen} />
    </label>
  `;
}

const invitation = (title) => html`
  <section class="panel invitation">
    <h2>${title}</h2>
    <p>${prose("Finish a game here, or upload a record from this page, `gops play` or `gops match`.")}</p>
    <a class="button primary" href=${link("play")}>Play a game</a>
  </section>
`;

/** `known` is the latest answer or refusal. The controls outlast a refusal, since they may be its remedy. */
function settings(parameters, known) {
  // Another game or aim may have its table, so it is tried whole.
  const change = (navigate, changed) => navigate("review", { ...parameters, from_round: null, ...changed });
  const { games } = known;
  const gameField = html`
    <${TextField}
      label=${games ? `Game, of ${games}` : "Game"}
      value=${parameters.game ?? known.game}
      inputmode="numeric"
      type=${(game) => change(amend, { game })}
    />
  `;
  return html`
    <div class="fields">
      ${(games > 1 || "game" in parameters) && gameField}
      <${Segments}
        name="seat"
        legend="Side"
        options=${SEATS}
        chosen=${parameters.seat ?? "1"}
        choose=${(seat) => go("review", { ...parameters, seat })}
      />
      <${Segments}
        name="objective"
        legend="Judged"
        options=${AIMS}
        chosen=${parameters.objective ?? known.rules?.objective}
        choose=${(objective) => change(go, { objective })}
      />
    </div>
  `;
}

function failure(parameters, { last: { error }, retry }) {
  if (error.question) return question(parameters, error.question);
  const { endgame_round: first, rounds_played: last } = error;
  const fromFirst = link("review", { ...parameters, from_round: first });
  const endgame = html`<p><a href=${fromFirst}>Review from round ${first} on</a>: that needs no table.</p>`;
  return html`
    <section class="panel"><${Failure} error=${error} retry=${retry} />${first > 1 && first <= last && endgame}</section>
  `;
}

const cutShort = (parameters) => html`
  <p class="panel cut">
    <span>The rounds before round ${parameters.from_round} are not reviewed, and their mistakes not counted.</span>
    <a href=${link("review", { ...parameters, from_round: null })}>Review the whole game</a>
  </p>
`;

function keptLinks({ upload }) {
  const games = keptGames().filter(hasRounds);
  if (!games.length) return null;
  const all = counted(games.length, "game");
  if (upload) return html`<p class="links"><a href=${link("review")}>Review your ${all} from this browser</a></p>`;
  const forget = () => confirm(`Forget the ${all} that this browser keeps? To keep them, save them first.`) && forgetGames();
  return html`
    <p class="links">
      This browser keeps ${all}.
      <${SaveLink} text=${recordsOf(games)} name="gops-games.jsonl">Save as one file<//>
      <button class="button" onClick=${forget}>Forget…</button>
    </p>
  `;
}

/** Back from a link of the report returns to that link, though the report comes long after the browser would scroll. */
function usePlaceKept(review, habits) {
  const goal = useScrollGoal(tab.recall("place in review"));
  useLayoutEffect(() => {
    const { address, panel, top, href } = goal.current ?? {};
    const found = address === location.hash && !review.pending && document.getElementById(panel);
    if (!found) return;
    scrollBy(0, found.getBoundingClientRect().top - top);
    [...found.querySelectorAll("a")].find((other) => other.getAttribute("href") === href)?.focus({ preventScroll: true });
    tab.remember("place in review", null);
  }, [review.last, habits.last]);

  return function leave({ target }) {
    const href = target.closest("a")?.getAttribute("href");
    if (!href?.startsWith(link("explore"))) return;
    const panel = target.closest(".panel");
    const { top } = panel.getBoundingClientRect();
    tab.remember("place in review", { address: location.hash, panel: panel.id, top, href });
  };
}

export function Review({ parameters }) {
  const { seat, objective, from_round } = parameters;
  const { body, game, missing } = useRecords(parameters);
  const chosen = { game: parameters.game || game, seat, objective, approximate: true, ...readingIn(parameters) };
  const review = useAnswer("review", body ? { ...chosen, from_round } : null, body);
  const known = review.last.answer ?? review.last.error;
  const uploading = useAction();
  const several = review.last.answer?.games > 1 && known.rounds[0].number === 1;
  const habits = useAnswer("habits", body && several ? chosen : null, body);
  const notePlace = usePlaceKept(review, habits);

  function result() {
    if (missing) return invitation(missing);
    if (review.last.error) return html`<div aria-busy=${review.pending}>${failure(parameters, review)}</div>`;
    if (!review.last.answer) return html`<${Waiting}>Reviewing…<//>`;
    const gameLink = (number, side) => link("review", { ...parameters, game: number, seat: side });
    return html`
      <div class="report" aria-busy=${review.pending} inert=${review.pending} onClick=${notePlace}>
        <${Report} review=${review.last.answer} />
        ${several && html`<${Habits} asked=${habits} shown=${known.game} gameLink=${gameLink} />`}
      </div>
    `;
  }

  return html`
    <div class="toolbar">
      <${Heading} title="Review a game">What each bid cost against the equilibrium, and what was luck.<//>
      ${body && known && settings(parameters, known)}
      <${UploadButton} uploading=${uploading} />
    </div>
    ${uploading.error && html`<${Failure} error=${uploading.error} retry=${uploading.cancel} />`}
    ${body && known && parameters.upload && logControls(parameters, known)}
    ${body && known && faultyGames(known)}
    ${body && from_round > 1 && cutShort(parameters)}
    ${result()}
    ${keptLinks(parameters)}
  `;
}
