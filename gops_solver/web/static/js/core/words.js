// Figures and names as people read them.

const FACES = { 1: ["A", "ace"], 11: ["J", "jack"], 12: ["Q", "queen"], 13: ["K", "king"] };

export const AIMS = { points: "For points", win: "To win" };

export const figure = (number) => String(number).replace("-", "−");

// A game with other prizes is not one of playing cards, so all its cards go by their numbers.
const faceOf = (card, rules) => (rules.prize_deck ? undefined : FACES[card]);
export const rank = (card, rules) => faceOf(card, rules)?.[0] ?? figure(card);
export const spoken = (card, rules) => faceOf(card, rules)?.[1] ?? figure(card);

export const rising = (numbers) => numbers.map(Number).sort((one, other) => one - other);

/** For each of `all`, whether it is among `some`. Of equal prizes, as many are as `some` has, from the left. */
export function among(all, some) {
  const count = (list, card) => list.filter((other) => other === card).length;
  return all.map((card, at) => count(all.slice(0, at), card) < count(some, card));
}

export const digitsFor = (objective) => (objective === "points" ? 2 : 3);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The cards that an address lists. One that only the server can read, such as the range 2-7, is NaN. */
export function cardsIn(text) {
  const card = (word) => Number(Object.keys(FACES).find((face) => FACES[face][0] === word.toUpperCase()) ?? word);
  return text.split(",").filter(Boolean).map(card);
}

export function signed(value, digits) {
  const size = Math.abs(value).toFixed(digits);
  return (Number(size) === 0 ? "" : value > 0 ? "+" : "−") + size;
}

export function percent(share, digits = 0) {
  const least = 10 ** -digits;
  return share > 0 && 100 * share < least / 2 ? `<${least}` : (100 * share).toFixed(digits);
}

/** In rising order, with three or more in a row as a range. */
function prizesText(prize_deck) {
  const runs = [];
  for (const prize of rising(String(prize_deck).split(","))) {
    if (runs.at(-1)?.at(-1) === prize - 1) runs.at(-1).push(prize);
    else runs.push([prize]);
  }
  const text = (run) => (run.length > 2 ? `${figure(run[0])} to ${figure(run.at(-1))}` : run.map(figure).join(", "));
  return runs.map(text).join(", ");
}

export function rulesText({ cards, objective, ties, order, prize_deck }) {
  const aim = objective ? ` ${AIMS[objective].toLowerCase()}` : "";
  const prizes = prize_deck ? `, prizes ${prizesText(prize_deck)}` : "";
  return `${counted(cards, "card")}${aim}, ties ${ties}, ${order} order${prizes}`;
}

/** Rounded up, so that the bound still holds. */
export function boundText(bound) {
  const unit = 10 ** (Math.floor(Math.log10(bound)) - 1);
  return bound ? `Error at most ${(Math.ceil(bound / unit) * unit).toExponential(1)}.` : "Exact.";
}
