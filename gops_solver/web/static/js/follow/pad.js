// The cards to tap in a followed game. Each side has its own rows, which never move: a tap that comes twice lands on
// the same card, and enters nothing new.

import { link } from "../core/address.js";
import { server } from "../core/server.js";
import { html, useSettled } from "../core/view.js";
import { among, figure, rank, spoken } from "../core/words.js";
import { SUITS } from "../parts/cards.js";
import { ArrowGroup } from "../parts/controls.js";
import { shareLabel, shownMix, standing } from "../parts/figures.js";
import { deckOf, prizesOf } from "../parts/rules.js";
import { lastRoundText, verdict } from "../parts/score.js";
import { roundsOver, spent, tapped, undone, withCard } from "./entries.js";

const LABELS = { prizes: "Prize", mine: "Your bid", theirs: "Their bid" };

function drawFrom(mix) {
  const likely = Object.entries(mix).filter(([, share]) => share > 0);
  let left = Math.random();
  for (const [card, share] of likely) {
    left -= share;
    if (left < 0) return Number(card);
  }
  return Number(likely.at(-1)[0]); // the shares were rounded to a sum just under 1
}

function Keys({ side, rules, cards, round, gone, chosen, open, mix, tap }) {
  const isGone = among(cards, gone);
  const chosenAt = cards.findIndex((number, at) => number === chosen && !isGone[at]);
  // When a round ends, the focus passes from the spent card to its neighbour, which a doubled Enter would then enter.
  const roundIsNew = !useSettled(round);
  function press(event, number) {
    const byKeyboard = event.detail === 0;
    if (byKeyboard && roundIsNew) return;
    if (open && number !== chosen) tap(side, number);
  }
  const key = (number, at) => html`
    <button
      class="key ${SUITS[side]} ${number < 0 ? "negative" : ""}"
      aria-label=${spoken(number, rules)}
      aria-describedby=${side === "mine" ? `share-${number}` : null}
      aria-pressed=${at === chosenAt}
      aria-disabled=${!open}
      disabled=${isGone[at]}
      onClick=${(event) => press(event, number)}
    >
      ${rank(number, rules)}${side === "mine" && shareLabel(mix, number)}
    </button>
  `;
  return html`
    <p class="label" aria-hidden="true">${LABELS[side]}</p>
    <${ArrowGroup} class="keys" id=${side} aria-label=${LABELS[side]}>${cards.map(key)}<//>
  `;
}

/** Until the server has counted the latest round, the score before it stays, dimmed and with its round. */
function scoreLine({ answer, error, last }, kept, round, cards) {
  const [mine, theirs] = (answer?.scores ?? kept?.scores ?? [0, 0]).map(figure);
  const pot = last.answer?.position?.pot;
  const counted = kept?.rounds ?? 0;
  const isBehind = !answer && (error || server.error) && counted !== round - 1;
  return html`
    <p class="tally">
      <span class="label" id="round">${round > cards ? "Game over" : `Round ${round} of ${cards}`}</span>
      <span id="score" aria-busy=${!answer}>
        You <b>${mine}</b> They <b>${theirs}</b>${Boolean(pot) && html` Pot <b>${figure(pot)}</b>`}
        ${isBehind && ` before round ${counted + 1}`}
      </span>
    </p>
  `;
}

function adviceLine({ answer, error }, rules, entries, draw) {
  const myBid = tapped(entries, "mine");
  const theirBid = tapped(entries, "theirs");
  if (myBid) return html`<p>You bid the <b>${spoken(myBid, rules)}</b>. Now tap their bid.</p>`;
  if (theirBid) return html`<p>They bid the <b>${spoken(theirBid, rules)}</b>. Now tap your bid.</p>`;
  if (answer && !shownMix(answer, "mine")) return html`<p>Bid any card, and tap both bids.</p>`;
  if (answer) {
    const mix = answer.source === "approximate" ? "approximate mix" : "mix";
    return html`<button class="button gold" onClick=${() => draw(answer.mine)}>Draw a card from the ${mix}</button>`;
  }
  if (error?.code === "not-solved")
    return html`<p>No table yet: advice begins in round ${error.endgame_round} at the latest. Tap both bids.</p>`;
  if (error || server.error) return html`<p>No advice just now. Tap both bids.</p>`;
  return html`<p>${server.status.ready ? "Working out the mix…" : "The solver is getting ready…"}</p>`;
}

const promptForPrize = (game) => html`
  <p>${game?.history.length > 0 && `${lastRoundText(game)}. `}Tap the prize that shows.</p>
`;

const offerToRetry = ({ retry }) => html`
  <p>No answer came.</p>
  <button class="button outline" onClick=${retry}>Try again</button>
`;

const ending = (id, game) => html`
  <p><b>${verdict(game)}.</b> ${lastRoundText(game)}.</p>
  <a class="button gold" href=${link("review", { played: id })}>Review the game</a>
`;

export function Pad({ id, rules, entries, state, kept, advice, enter }) {
  const game = state.answer;
  const settled = useSettled(id); // or a double tap on Start would enter a card
  const deck = deckOf(rules);
  const allPrizes = prizesOf(rules);
  const round = roundsOver(entries) + 1;
  const showing = tapped(entries, "prizes") ?? game?.position?.showing ?? null;
  const before = undone(entries);
  const tap = (side, card) => enter(withCard(entries, side, card));

  // Only the server names a prize that shows by itself. The bids on it are taken without waiting for that.
  const prizesTapped = spent(entries, "prizes");
  const prizesCounted = state.last.answer?.history.slice(0, round - 1).map(({ prize }) => prize) ?? [];
  const isTapped = among(allPrizes, prizesTapped);
  const showsByItself = rules.order !== "random" || new Set(allPrizes.filter((_, at) => !isTapped[at])).size <= 1;
  const bidding = showing !== null || showsByItself;
  const prizesGone = [...prizesTapped, ...prizesCounted.slice(prizesTapped.length)];
  const prizes = { cards: allPrizes, gone: prizesGone, chosen: showing, open: settled && !showsByItself };
  const bids = (side) => ({
    cards: deck,
    gone: spent(entries, side),
    chosen: tapped(entries, side),
    open: settled && bidding,
  });
  const everyRow = { rules, round, tap };

  function step() {
    // Once the server is known to be away, its return asks again. A request that was lost alone needs a button.
    const lost = [state, advice].find(({ error }) => error?.code === "unreachable");
    if (lost && !server.error) return offerToRetry(lost);
    if (round > rules.cards) return game && ending(id, game);
    if (!bidding) return promptForPrize(game);
    return adviceLine(advice, rules, entries, (mix) => tap("mine", drawFrom(mix)));
  }

  return html`
    <section class="felt pad" aria-label="The game" style=${{ "--cards": deck.length }}>
      <div class="side">
        ${scoreLine(state, kept, round, rules.cards)}
        <button class="button outline" aria-disabled=${!before} onClick=${() => before && enter(before)}>Undo</button>
      </div>
      <p class="standing" id="standing" aria-live="polite">${advice.answer ? standing(advice.answer) : game?.verdict}</p>
      <${Keys} side="prizes" ...${everyRow} ...${prizes} />
      <div class="step" id="step" aria-live="polite">${step()}</div>
      <${Keys} side="mine" ...${everyRow} mix=${shownMix(advice.answer, "mine")} ...${bids("mine")} />
      <${Keys} side="theirs" ...${everyRow} ...${bids("theirs")} />
    </section>
  `;
}
