// A game as it lies on the table. It only draws: play.js asks the server.

import { card, emptyPlace, smallCard, SUITS, turning } from "./cards.js";
import { h, table, withArrows } from "./dom.js";
import { percent, rank, spoken, upTo } from "./words.js";

const cardsOf = (game, side) => game.position?.[side] ?? [];

export function roundText({ gains: [mine, theirs], pot }, over) {
  if (mine && theirs) return `A tie: ${mine} each`;
  if (mine || theirs) return mine ? `You take ${mine}` : `They take ${theirs}`;
  return pot && !over ? `A tie: ${pot} carried over` : "A tie: nobody scores";
}

export function verdict({ scores: [mine, theirs] }) {
  return `${mine > theirs ? "You win" : mine < theirs ? "You lose" : "A draw"}, ${mine} to ${theirs}`;
}

function seat(id, name, score) {
  const points = h("p.score", {}, h("b", { id }, score), h("span.label", {}, "points"));
  return h("div.seat", {}, points, h("p.name", { title: name }, name));
}

/** Every card keeps its place, so that a gap shows what is gone. */
function spread(game, side, label, leftOut) {
  const place = (number) =>
    cardsOf(game, side).includes(number) && number !== leftOut ? smallCard(number, SUITS[side]) : emptyPlace();
  const cards = h("div.spread", { role: "group", "aria-label": label, id: side }, upTo(game.rules.cards).map(place));
  return h(`div.strip.${side}`, {}, h("p.label", { "aria-hidden": true }, label), cards);
}

function prize({ position }, fresh) {
  const face = card(position.showing, SUITS.prizes);
  const worth = `Worth ${position.showing}${position.pot ? ` + ${position.pot} in the pot` : ""}`;
  return h(
    "div.prize",
    { id: "showing" },
    h("p.label", {}, "Prize"),
    fresh ? turning(face) : face,
    h("p.caption", {}, worth),
  );
}

function duel(game, fresh) {
  const last = game.history.at(-1);
  const bid = (at, suit, label) => {
    const face = last && card(last.bids[at], suit);
    const won = last && last.gains[at] > last.gains[1 - at];
    return h(
      "div",
      { class: won && "won" },
      h("p.label", {}, label),
      !last ? emptyPlace() : fresh ? turning(face) : face,
    );
  };
  const caption = last
    ? `Round ${game.history.length}, for the ${spoken(last.prize)}\n${roundText(last, !game.position)}`
    : "Both bids turn over\ntogether";
  return h(
    "div.duel",
    { id: "duel", class: fresh && "fresh" },
    h("div.bids", {}, bid(0, SUITS.mine, "You bid"), bid(1, SUITS.theirs, "They bid")),
    h("p.caption", {}, caption),
  );
}

function hand(game, bid) {
  const place = (number) => {
    if (!cardsOf(game, "mine").includes(number)) return h("span.place", {}, emptyPlace());
    const named = {
      id: `bid-${number}`,
      "aria-label": `Bid the ${spoken(number)}`,
      "aria-describedby": `share-${number}`,
    };
    const share = h("span.share", { id: `share-${number}` });
    const faces = [card(number, SUITS.mine), smallCard(number, SUITS.mine)]; // the screen's width picks one
    return h("button.place", { ...named, onclick: () => bid(number) }, faces, share);
  };
  const places = upTo(game.rules.cards).map(place);
  return withArrows(h("div.hand", { id: "hand", role: "group", "aria-label": "Your hand" }, places));
}

/** Write a mix on the cards in the hand, or with null take it off. */
export function showMix(mix) {
  for (const share of document.querySelectorAll(".hand .share")) {
    const chance = mix?.[share.id.replace("share-", "")];
    share.textContent = chance == null ? "" : `${percent(chance)}%`;
    share.classList.toggle("likely", chance > 0);
  }
}

/** `fresh` is true just after a round, whose cards then turn over. `ending` stands where the prize would. */
export function board(game, { fresh, bid, ending }) {
  const { position, scores, rules, history } = game;
  return h(
    "section.felt.board",
    { "aria-label": "The table", "--cards": rules.cards, class: !position && "over" },
    h("div.side", {}, seat("their-score", game.opponent, scores[1]), position && spread(game, "theirs", "Their hand")),
    h(
      "div.centre",
      {},
      position && spread(game, "prizes", "Prizes to come", position.showing),
      position ? prize(game, fresh) : ending,
      duel(game, fresh),
    ),
    h(
      "div.side",
      {},
      seat("my-score", "You", scores[0]),
      position &&
        h(
          "p.prompt",
          {},
          h("span.label", { id: "round" }, `Round ${history.length + 1} of ${rules.cards}`),
          "Choose your bid",
        ),
    ),
    position && hand(game, bid),
  );
}

export function scoreSheet({ history }) {
  if (!history.length) return h("p.note", {}, "Click a card to bid it, or use the arrow keys and Enter.");
  const rows = history.map(({ prize, bids, gains }, at) => [
    at + 1,
    h("b.red", {}, rank(prize)),
    ...bids.map((bid, seat) => h("span.bid", {}, rank(bid), h("small", {}, gains[seat] ? `+${gains[seat]}` : ""))),
  ]);
  return table(["Round", "Prize", "You", "They"], rows, { id: "rounds", class: "sheet" });
}
