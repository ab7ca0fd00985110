// A game as it lies on the table. It only draws: play.js asks the server.

import { link } from "../core/address.js";
import { html, useLayoutEffect, useRef, useSettled, useWindowEvent } from "../core/view.js";
import { spoken, upTo } from "../core/words.js";
import { card, emptyPlace, smallCard, SUITS, turning } from "../parts/cards.js";
import { ArrowGroup } from "../parts/controls.js";
import { shareLabel, shownMix } from "../parts/figures.js";
import { lastRoundText, verdict } from "../parts/score.js";

const seat = (id, name, score) => html`
  <div class="seat">
    <p class="score"><b id=${id}>${score}</b><span class="label">points</span></p>
    <p class="name" title=${name}>${name}</p>
  </div>
`;

/** Every card keeps its place, so that a gap shows what is gone. */
function spread({ position, rules }, side, label, leftOut) {
  const place = (number) =>
    position[side].includes(number) && number !== leftOut ? smallCard(number, SUITS[side]) : emptyPlace();
  return html`
    <div class="strip ${side}">
      <p class="label" aria-hidden="true">${label}</p>
      <div class="spread" id=${side} role="group" aria-label=${label}>${upTo(rules.cards).map(place)}</div>
    </div>
  `;
}

const prize = ({ showing, pot }) => html`
  <div class="prize" id="showing" key=${showing}>
    <p class="label">Prize</p>
    ${turning(card(showing, SUITS.prizes))}
    <p class="caption">Worth ${showing}${pot > 0 && ` + ${pot} in the pot`}</p>
  </div>
`;

function duel(game) {
  const round = game.history.length;
  const last = game.history.at(-1);
  const bid = (at, suit, label) => html`
    <div class=${last?.gains[at] > last?.gains[1 - at] && "won"}>
      <p class="label">${label}</p>
      ${last ? turning(card(last.bids[at], suit)) : emptyPlace()}
    </div>
  `;
  const caption = last
    ? `Round ${round}, for the ${spoken(last.prize)}\n${lastRoundText(game)}`
    : "Both bids turn over\ntogether";
  return html`
    <div class="duel" id="duel" key="after round ${round}">
      <div class="bids">${bid(0, SUITS.mine, "You bid")}${bid(1, SUITS.theirs, "They bid")}</div>
      <p class="caption">${caption}</p>
    </div>
  `;
}

function Hand({ game, mix, shown, bid }) {
  useWindowEvent("keydown", (event) => {
    const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (sideways && !event.defaultPrevented && !event.altKey && !event.metaKey)
      document.querySelector("#hand button[tabindex='0']").focus();
  });
  // A card has both faces, and the screen's width picks one.
  const held = (number) => html`
    <button
      class="place"
      key=${number}
      aria-label="Bid the ${spoken(number)}"
      aria-describedby="share-${number}"
      aria-disabled=${!shown}
      onClick=${() => shown && bid(number)}
    >
      ${card(number, SUITS.mine)}${smallCard(number, SUITS.mine)}${shareLabel(mix, number)}
    </button>
  `;
  const place = (number) =>
    game.position.mine.includes(number) ? held(number) : html`<span class="place" key=${number}>${emptyPlace()}</span>`;
  return html`<${ArrowGroup} class="hand" id="hand" aria-label="Your hand">${upTo(game.rules.cards).map(place)}<//>`;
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

export function Board({ game, hint, bid, rematch }) {
  const { position, scores, rules, history } = game;
  const round = history.length + 1;
  const shown = useSettled(round); // by then the prize has turned over
  // On a phone the hint's own panel, which marks it too, is out of sight.
  const advice = hint?.source === "approximate" ? "Approximate hint" : "Choose your bid";
  const prompt = html`
    <p class="prompt"><span class="label" id="round">Round ${round} of ${rules.cards}</span>${advice}</p>
  `;
  return html`
    <section class="felt board ${position ? "" : "over"}" aria-label="The table" style=${{ "--cards": rules.cards }}>
      <div class="side">
        ${seat("their-score", game.opponent, scores[1])}${position && spread(game, "theirs", "Their hand")}
      </div>
      <div class="centre">
        ${position && spread(game, "prizes", "Prizes to come", position.showing)}
        ${position ? prize(position) : html`<${Ending} game=${game} shown=${shown} rematch=${rematch} />`}
        ${duel(game)}
      </div>
      <div class="side">${seat("my-score", "You", scores[0])}${position && prompt}</div>
      ${position && html`<${Hand} game=${game} mix=${shownMix(hint, "mine")} shown=${shown} bid=${bid} />`}
    </section>
  `;
}
