// What was tapped in a followed game: three lists of cards in the order played, as the address holds them.
// A round is over once it has both bids. A prize that was the only one that could show is not listed.

import { cardsIn } from "../core/words.js";

const SIDES = ["prizes", "mine", "theirs"];

const eachSide = (make) => Object.fromEntries(SIDES.map((side) => [side, make(side)]));

export const entriesIn = (parameters) => eachSide((side) => cardsIn(parameters[side] ?? ""));
export const asParameters = (entries) => eachSide((side) => entries[side].join() || null);
export const roundsOver = ({ mine, theirs }) => Math.min(mine.length, theirs.length);

/** The cards of that side in the rounds that are over, and the one in this round if it has been tapped. */
export const spent = (entries, side) => entries[side].slice(0, roundsOver(entries));
export const tapped = (entries, side) => entries[side][roundsOver(entries)];

/** A second card for the same side and round takes the place of the first. */
export const withCard = (entries, side, card) => ({ ...entries, [side]: [...spent(entries, side), card] });

export function withoutLoneBid(entries) {
  return { ...entries, mine: spent(entries, "mine"), theirs: spent(entries, "theirs") };
}

/** One step back: this round's bid, or else its prize, or else both bids of the round before. Null at the start. */
export function undone(entries) {
  const { mine, theirs } = entries;
  if (mine.length !== theirs.length) return withoutLoneBid(entries);
  if (tapped(entries, "prizes")) return { ...entries, prizes: spent(entries, "prizes") };
  return mine.length ? { ...entries, mine: mine.slice(0, -1), theirs: theirs.slice(0, -1) } : null;
}
