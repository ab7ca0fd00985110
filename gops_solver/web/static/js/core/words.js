// Figures and names as people read them.

const FACES = { 1: ["A", "ace"], 11: ["J", "jack"], 12: ["Q", "queen"], 13: ["K", "king"] };

export const AIMS = { points: "For points", win: "To win" };

export const rank = (card) => FACES[card]?.[0] ?? String(card);
export const spoken = (card) => FACES[card]?.[1] ?? String(card);
export const digitsFor = (objective) => (objective === "points" ? 2 : 3);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The cards that an address lists. One that only the server can read, such as the range 2-7, is NaN. */
export function cardsIn(text) {
  const card = (word) => Number(Object.keys(FACES).find((face) => rank(face) === word.toUpperCase()) ?? word);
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

export function rulesText({ cards, objective, ties, order }) {
  const aim = objective ? ` ${AIMS[objective].toLowerCase()}` : "";
  return `${counted(cards, "card")}${aim}, ties ${ties}, ${order} order`;
}

/** Rounded up, so that the bound still holds. */
export function boundText(bound) {
  const unit = 10 ** (Math.floor(Math.log10(bound)) - 1);
  return bound ? `Error at most ${(Math.ceil(bound / unit) * unit).toExponential(1)}.` : "Exact.";
}
