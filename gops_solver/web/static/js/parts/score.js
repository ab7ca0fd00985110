// A game's score in words and as a sheet, for one played here and one followed at a real table.

import { hasRounds, keptGames } from "../core/games.js";
import { useAnswer } from "../core/requests.js";
import { html } from "../core/view.js";
import { figure, rank, rulesText, spoken } from "../core/words.js";
import { Table } from "./controls.js";

const MOST_RESUMABLE = 3;

const scoreText = (scores) => scores.map(figure).join(" to ");

export function lastRoundText({ history, position }) {
  const { bids, gains, pot } = history.at(-1);
  const [mine, theirs] = gains;
  if (pot) return position ? `A tie: ${figure(pot)} carried over` : `A tie: the pot of ${figure(pot)} is lost`;
  if (bids[0] === bids[1]) return mine ? `A tie: ${figure(mine)} each` : "A tie: nobody scores";
  if (mine || theirs) return mine ? `You take ${figure(mine)}` : `They take ${figure(theirs)}`;
  return "Nothing was at stake";
}

export function verdict({ scores: [mine, theirs] }) {
  const result = mine > theirs ? "You win" : mine < theirs ? "You lose" : "A draw";
  return `${result}, ${scoreText([mine, theirs])}`;
}

/** The last round and where it leaves the game, for a screen reader. */
export function narration(game) {
  const [mine, theirs] = game.history.at(-1).bids.map((card) => spoken(card, game.rules));
  const round = `You bid the ${mine}, they the ${theirs}. ${lastRoundText(game)}.`;
  if (!game.position) return `${round} ${verdict(game)}.`;
  const { showing } = game.position;
  const prize = showing === null ? "" : ` The ${spoken(showing, game.rules)} shows.`;
  return `${round} The score is ${scoreText(game.scores)}.${prize}`;
}

export function scoreSheet({ history, rules }) {
  const points = (gain) => (gain > 0 ? `+${gain}` : gain < 0 && figure(gain));
  const bid = (card, gain) => html`<span class="bid">${rank(card, rules)}<small>${points(gain)}</small></span>`;
  const rows = history.map(({ prize, bids, gains }, at) => [
    at + 1,
    html`<b class="red">${rank(prize, rules)}</b>`,
    ...bids.map((card, seat) => bid(card, gains[seat])),
  ]);
  return html`
    <div><h1>Score sheet</h1><p class="note">${rulesText(rules)}</p></div>
    ${rows.length > 0 &&
    html`<${Table} id="rounds" kind="sheet" headings=${["Round", "Prize", "You", "They"]} rows=${rows} />`}
  `;
}

/** A game against the computer lives on the server, so only the server can say whether it is still there. */
function Resume({ game: { id, view, address, rules, rounds, scores, uncounted } }) {
  const onServer = useAnswer(`games/${encodeURIComponent(id)}`, view === "play" ? {} : null);
  if (view === "play" && !onServer.answer?.position) return null;
  const state = uncounted ? "Its latest cards are not counted yet" : `Round ${rounds + 1}, at ${scoreText(scores)}`;
  return html`
    <p class="resume">
      <a class="button primary" href=${address}>Resume</a>
      <span>${state}<span class="note">${rulesText(rules)}</span></span>
    </p>
  `;
}

/** Links to the latest unfinished games of that view. */
export function resumeOffers(view) {
  const open = keptGames().filter((game) => !game.over && game.view === view);
  // A game without a round is worth offering only while it is the one that was just left.
  const worthIt = open.filter((game) => hasRounds(game) || game.uncounted || game === open.at(-1));
  const offers = worthIt.slice(-MOST_RESUMABLE).reverse().map((game) => html`<${Resume} key=${game.id} game=${game} />`);
  return html`<section class="panel open-games" aria-label="Open games">${offers}</section>`;
}
