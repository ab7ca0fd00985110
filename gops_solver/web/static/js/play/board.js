// A game as it lies on the table. It only draws: play.js asks the server.

import { link } from "../core/address.js";
import { html, useLayoutEffect, useRef, useSettled, useWindowEvent } from "../core/view.js";
import { among, figure, spoken } from "../core/words.js";
import { card, emptyPlace, smallCard, SUITS, turning } from "../parts/cards.js";
import { ArrowGroup } from "../parts/controls.js";
import { shareLabel, shownMix, standing } from "../parts/figures.js";
import { deckOf, prizesOf } from "../parts/rules.js";
import { lastRoundText, verdict } from "../parts/score.js";

const seat = (id, name, score) => html`
  <div class="seat">
    <p class="score"><b id=${id}>${figure(score)}</b><span class="label">points</span></p>
    <p class="name" title=${name}>${name}</p>
  </div>
`;

/** Every card keeps its place, so that a gap shows what is gone. */
function spread(rules, side, label, all, left) {
  const isLeft = among(all, left);
  const place = (number, at) => (isLeft[at] ? smallCard(number, SUITS[side], rules) : emptyPlace());
  return html`
    <div class="strip ${side}">
      <p class="label" aria-hidden="true">${label}</p>
      <div class="spread" id=${side} role="group" aria-label=${label}>${all.map(place)}</div>
    </div>
  `;
}

const toCome = ({ prizes, showing }) => prizes.toSpliced(prizes.indexOf(showing), 1);

const prize = ({ showing, pot }, rules, round) => html`
  <div class="prize" id="showing" key=${round}>
    <p class="label">${showing + pot < 0 ? "For the lower bid" : "Prize"}</p>
    ${turning(card(showing, SUITS.prizes, rules))}
    <p class="caption">Worth ${figure(showing)}${pot !== 0 && `, with ${figure(pot)} in the pot`}</p>
  </div>
`;

function duel(game) {
  const round = game.history.length;
  const last = game.history.at(-1);
  const bid = (at, suit, label) => html`
    <div class=${last?.gains[at] > last?.gains[1 - at] && "won"}>
      <p class="label">${label}</p>
      ${last ? turning(card(last.bids[at], suit, game.rules)) : emptyPlace()}
    </div>
  `;
  const caption = last
    ? `Round ${round}, for the ${spoken(last.prize, game.rules)}\n${lastRoundText(game)}`
    : "Both bids turn over\ntogether";
  return html`
    <div class="duel" id="duel" key="after round ${round}">
      <div class="bids">${bid(0, SUITS.mine, "You bid")}${bid(1, SUITS.theirs, "They bid")}</div>
      <p class="caption">${caption}</p>
    </div>
  `;
}

function Hand({ game: { rules, position }, mix, shown, bid, waiting }) {
  useWindowEvent("keydown", (event) => {
    const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (sideways && !event.defaultPrevented && !event.altKey && !event.metaKey)
      document.querySelector("#hand button[tabindex='0']").focus();
  });
  // A card has both faces, and the screen's width picks one.
  const held = (number) => html`
    <button
      class="place ${number === waiting ? "played" : ""}"
      key=${number}
      aria-label="Bid the ${spoken(number, rules)}"
      aria-describedby="share-${number}"
      aria-disabled=${!shown}
      onClick=${() => shown && bid(number)}
    >
      ${card(number, SUITS.mine, rules)}${smallCard(number, SUITS.mine, rules)}${shareLabel(mix, number)}
    </button>
  `;
  const place = (number) =>
    position.mine.includes(number) ? held(number) : html`<span class="place" key=${number}>${emptyPlace()}</span>`;
  return html`<${ArrowGroup} class="hand" id="hand" aria-label="Your hand">${deckOf(rules).map(place)}<//>`;
}

function Ending({ game, shown, rematch }) {
  const review = useRef(null);
  useLayoutEffect(() => {
    if (shown && document.activeElement === document.body) review.current.focus({ preventScroll: true });
  }, [shown]);
  return html`
    <div class="ending" inert=${!shown}>
      <h2>${verdict(game)}</h2>
      <p>Was it skill or luck?</p>
      <a class="button gold" ref=${review} href=${link("review", { played: game.id })}>Review the game</a>
      <button class="button outline" onClick=${rematch}>Play again</button>
    </div>
  `;
}

/** On a phone the hint's own panel is out of sight, so this says all that must be seen. */
function promptText(game, hint, waiting) {
  if (waiting) return html`<span class="waiting">Bidding the ${spoken(waiting, game.rules)}…</span>`;
  if (!hint) return game.verdict ?? "Choose your bid";
  return hint.source === "approximate" ? `Approximate hint. ${standing(hint)}` : standing(hint);
}

/** `waiting` is a card that was bid, while the server has not answered. */
export function Board({ game, hint, bid, waiting, rematch }) {
  const { position, scores, rules, history } = game;
  const round = history.length + 1;
  const shown = useSettled(round); // by then the prize has turned over
  const prompt = html`
    <p class="prompt">
      <span class="label" id="round">Round ${round} of ${rules.cards}</span>
      <span id="standing">${promptText(game, hint, waiting)}</span>
    </p>
  `;
  return html`
    <section class="felt board ${position ? "" : "over"}" aria-label="The table" style=${{ "--cards": rules.cards }}>
      <div class="side">
        ${seat("their-score", game.opponent, scores[1])}
        ${position && spread(rules, "theirs", "Their hand", deckOf(rules), position.theirs)}
      </div>
      <div class="centre">
        ${position && spread(rules, "prizes", "Prizes to come", prizesOf(rules), toCome(position))}
        ${position ? prize(position, rules, round) : html`<${Ending} game=${game} shown=${shown} rematch=${rematch} />`}
        ${duel(game)}
      </div>
      <div class="side">${seat("my-score", "You", scores[0])}${position && prompt}</div>
      ${position &&
      html`<${Hand} game=${game} mix=${shownMix(hint, "mine")} shown=${shown} bid=${bid} waiting=${waiting} />`}
    </section>
  `;
}
