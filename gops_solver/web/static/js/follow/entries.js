// What was tapped in a followed game: three lists of cards in the order played, as the address holds them, and the side
// that was tapped `last`. A round is over once it has both bids. A prize that was the only one that could show is not
// listed.

import { cardsIn } from "../core/words.js";

const SIDES = ["prizes", "mine", "theirs"];

const eachSide = (make) => Object.fromEntries(SIDES.map((side) => [side, make(side)]));

export const entriesIn = (given) => ({ ...eachSide((side) => cardsIn(given[side] ?? "")), last: given.last });
export const asParameters = (entries) => ({ ...eachSide((side) => entries[side].join() || null), last: entries.last });
export const roundsOver = ({ mine, theirs }) => Math.min(mine.length, theirs.length);

/** The cards of that side in the rounds that are over, and the one in this round if it has been tapped. */
export const spent = (entries, side) => entries[side].slice(0, roundsOver(entries));
export const tapped = (entries, side) => entries[side][roundsOver(entries)];

/** A second card for the same side and round takes the place of the first. */
export const withCard = (entries, side, card) => ({ ...entries, [side]: [...spent(entries, side), card], last: side });

/** What the server counts: no bid that is still alone. */
export const countable = (entries) =>
  asParameters({ prizes: entries.prizes, mine: spent(entries, "mine"), theirs: spent(entries, "theirs") });

/** One card back: this round's bid, or else its prize, or else the bid that ended the round before. Null at the start. */
export function undone(entries) {
  const inThisRound = SIDES.findLast((side) => tapped(entries, side) !== undefined);
  const side = inThisRound ?? (entries.last === "mine" ? "mine" : "theirs");
  return entries[side].length ? { ...entries, [side]: entries[side].slice(0, -1), last: null } : null;
}
