// A game's score in words and as a sheet, for one played here and one followed at a real table.

import { hasRounds, keptGames } from "../core/games.js";
import { html } from "../core/view.js";
import { rank, rulesText, spoken } from "../core/words.js";
import { Table } from "./controls.js";

const MOST_RESUMABLE = 3;

export function lastRoundText({ history, position }) {
  const { gains, pot } = history.at(-1);
  const [mine, theirs] = gains;
  if (mine && theirs) return `A tie: ${mine} each`;
  if (mine || theirs) return mine ? `You take ${mine}` : `They take ${theirs}`;
  if (!pot) return "A tie: nobody scores";
  return position ? `A tie: ${pot} carried over` : `A tie: the pot of ${pot} is lost`;
}

export function verdict({ scores: [mine, theirs] }) {
  const result = mine > theirs ? "You win" : mine < theirs ? "You lose" : "A draw";
  return `${result}, ${mine} to ${theirs}`;
}

/** The last round and where it leaves the game, for a screen reader. */
export function narration(game) {
  const [mine, theirs] = game.history.at(-1).bids;
  const round = `You bid the ${spoken(mine)}, they the ${spoken(theirs)}. ${lastRoundText(game)}.`;
  if (!game.position) return `${round} ${verdict(game)}.`;
  const prize = game.position.showing ? ` The ${spoken(game.position.showing)} shows.` : "";
  return `${round} The score is ${game.scores.join(" to ")}.${prize}`;
}

export function scoreSheet({ history, rules }) {
  const bid = (card, gain) => html`<span class="bid">${rank(card)}<small>${gain ? `+${gain}` : ""}</small></span>`;
  const rows = history.map(({ prize, bids, gains }, at) => [
    at + 1,
    html`<b class="red">${rank(prize)}</b>`,
    ...bids.map((card, seat) => bid(card, gains[seat])),
  ]);
  return html`
    <div><h1>Score sheet</h1><p class="note">${rulesText(rules)}</p></div>
    ${rows.length > 0 &&
    html`<${Table} id="rounds" kind="sheet" headings=${["Round", "Prize", "You", "They"]} rows=${rows} />`}
  `;
}

/** Links to the latest unfinished games among those that `canResume`. */
export function resumeOffers(canResume) {
  const offer = ({ address, rules, rounds, scores }) => html`
    <p class="resume">
      <a class="button primary" href=${address}>Resume</a>
      <span>Round ${rounds + 1}, at ${scores.join(" to ")}<span class="note">${rulesText(rules)}</span></span>
    </p>
  `;
  const open = keptGames().filter((game) => !game.over && canResume(game));
  // A game without a round is worth offering only while it is the one that was just left.
  const worthIt = open.filter((game) => hasRounds(game) || game === open.at(-1));
  return worthIt.slice(-MOST_RESUMABLE).reverse().map(offer);
}
