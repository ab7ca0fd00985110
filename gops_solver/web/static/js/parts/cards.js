// Playing cards, drawn from the shapes in index.html.

import { html } from "../core/view.js";
import { rank, spoken } from "../core/words.js";

export const SUITS = { mine: "spades", theirs: "clubs", prizes: "diamonds" };

const KING = 13;

const pairs = (...rows) => rows.flatMap((y) => [33, 67].map((x) => [x, y]));
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(30, 110),
  3: middle(30, 70, 110),
  4: pairs(30, 110),
  5: [...pairs(30, 110), ...middle(70)],
  6: pairs(30, 70, 110),
  7: [...pairs(30, 70, 110), ...middle(50)],
  8: [...pairs(30, 70, 110), ...middle(50, 90)],
  9: [...pairs(30, 57, 83, 110), ...middle(70)],
  10: [...pairs(30, 57, 83, 110), ...middle(43, 97)],
};

function pip(suit, x, y, size, upsideDown = false) {
  const turned = upsideDown && `rotate(180 ${x} ${y})`;
  return html`
    <use href="#${suit}" x=${x - size / 2} y=${y - size / 2} width=${size} height=${size} transform=${turned} />
  `;
}

const bothWays = (draw) => html`<g>${draw()}</g><g transform="rotate(180 50 70)">${draw()}</g>`;

function fullFace(number, suit, rules) {
  if (rules.prize_deck || number > KING) return plainFace(number, suit, rules);
  const index = () => html`
    <text x="11.5" y="22" font-size="21" letter-spacing=${number === 10 && -2}>${rank(number, rules)}</text>
    ${pip(suit, 11.5, 32, 12)}
  `;
  if (number <= 10) {
    const pips = PIPS[number]?.map(([x, y]) => pip(suit, x, y, 19.5, y > 70)) ?? pip(suit, 50, 70, 48);
    return [bothWays(index), pips];
  }
  const figure = () => html`<use href="#court-${number}" />${pip(suit, 30.5, 23, 11)}`;
  const frame = html`<rect class="frame" x="22.5" y="12" width="56" height="116" rx="2" />`;
  return [bothWays(index), frame, bothWays(figure)];
}

/** For a card too small for its pips to be counted, and one that is only a number. */
function plainFace(number, suit, rules) {
  const text = rank(number, rules);
  const size = Math.min(64, 170 / text.length);
  return html`
    <text x="50" y="66" font-size=${size} letter-spacing=${text.length === 2 && -5}>${text}</text>
    ${pip(suit, 50, 103, 46)}
  `;
}

const drawn = (number, suit, rules, face, kind) => html`
  <span
    class="card ${suit} ${kind} ${number < 0 ? "negative" : ""}"
    role="img"
    aria-label="${spoken(number, rules)} of ${suit}"
  >
    <svg viewBox="0 0 100 140">${face(number, suit, rules)}</svg>
  </span>
`;

export const card = (number, suit, rules) => drawn(number, suit, rules, fullFace, "full");
export const smallCard = (number, suit, rules) => drawn(number, suit, rules, plainFace, "small");
export const emptyPlace = () => html`<span class="card empty" />`;

/** A card that lies face down, then turns over. */
export const turning = (face) => html`<span class="turning"><span>${face}<span class="card back" /></span></span>`;
