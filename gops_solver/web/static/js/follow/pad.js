// The cards to tap in a followed game. Each side has its own rows, which never move: a tap that comes twice lands on
// the same card, and enters nothing new.

import { link } from "../core/address.js";
import { server } from "../core/server.js";
import { html, useSettled } from "../core/view.js";
import { rank, spoken } from "../core/words.js";
import { SUITS } from "../parts/cards.js";
import { ArrowGroup } from "../parts/controls.js";
import { shareLabel, shownMix, verdictOf } from "../parts/figures.js";
import { deckOf } from "../parts/rules.js";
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

function Keys({ side, deck, round, gone, chosen, open, mix, tap }) {
  // When a round ends, the focus passes from the spent card to its neighbour, which a doubled Enter would then enter.
  const roundIsNew = !useSettled(round);
  function press(event, number) {
    const byKeyboard = event.detail === 0;
    if (byKeyboard && roundIsNew) return;
    if (open.includes(number) && number !== chosen) tap(side, number);
  }
  const key = (number) => html`
    <button
      class="key ${SUITS[side]}"
      aria-label=${spoken(number)}
      aria-describedby=${side === "mine" ? `share-${number}` : null}
      aria-pressed=${number === chosen}
      aria-disabled=${!open.includes(number)}
      disabled=${gone.includes(number)}
      onClick=${(event) => press(event, number)}
    >
      ${rank(number)}${side === "mine" && shareLabel(mix, number)}
    </button>
  `;
  return html`
    <p class="label" aria-hidden="true">${LABELS[side]}</p>
    <${ArrowGroup} class="keys" id=${side} aria-label=${LABELS[side]}>${deck.map(key)}<//>
  `;
}

/** Until the server has counted the latest round, the score before it stays, dimmed. */
function scoreLine({ answer, last }, round, cards) {
  const game = last.answer;
  const [mine, theirs] = game?.scores ?? ["?", "?"];
  const pot = game?.position?.pot;
  return html`
    <p class="tally">
      <span class="label" id="round">${round > cards ? "Game over" : `Round ${round} of ${cards}`}</span>
      <span id="score" aria-busy=${!answer}>
        You <b>${mine}</b> They <b>${theirs}</b>${pot > 0 && html` Pot <b>${pot}</b>`}
      </span>
    </p>
  `;
}

function adviceLine({ answer, error }, entries, draw) {
  const myBid = tapped(entries, "mine");
  const theirBid = tapped(entries, "theirs");
  if (myBid) return html`<p>You bid the <b>${spoken(myBid)}</b>. Now tap their bid.</p>`;
  if (theirBid) return html`<p>They bid the <b>${spoken(theirBid)}</b>. Now tap your bid.</p>`;
  if (answer && !shownMix(answer, "mine")) return verdictOf(answer);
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

export function Pad({ id, rules, entries, state, advice, enter }) {
  const game = state.answer;
  const settled = useSettled(id); // or a double tap on Start would enter a card
  const deck = deckOf(rules);
  const round = roundsOver(entries) + 1;
  const showing = tapped(entries, "prizes") ?? game?.position?.showing;
  const before = undone(entries);
  const tap = (side, card) => enter(withCard(entries, side, card));

  // Only the server names a prize that shows by itself. The bids on it are taken without waiting for that.
  const showsByItself = rules.order !== "random" || round === rules.cards;
  const bidding = showing || showsByItself;
  const prizesGone = state.last.answer?.history.slice(0, round - 1).map(({ prize }) => prize) ?? [];
  const openIf = (wanted) => (settled && wanted ? deck : []);
  const prizes = { gone: [...prizesGone, ...spent(entries, "prizes")], chosen: showing, open: openIf(!showsByItself) };
  const bids = (side) => ({ gone: spent(entries, side), chosen: tapped(entries, side), open: openIf(bidding) });
  const everyRow = { deck, round, tap };

  function step() {
    // Once the server is known to be away, its return asks again. A request that was lost alone needs a button.
    const lost = [state, advice].find(({ error }) => error?.code === "unreachable");
    if (lost && !server.error) return offerToRetry(lost);
    if (round > rules.cards) return game && ending(id, game);
    if (!bidding) return promptForPrize(game);
    return adviceLine(advice, entries, (mix) => tap("mine", drawFrom(mix)));
  }

  return html`
    <section class="felt pad" aria-label="The game" style=${{ "--cards": deck.length }}>
      <div class="side">
        ${scoreLine(state, round, rules.cards)}
        <button class="button outline" aria-disabled=${!before} onClick=${() => before && enter(before)}>Undo</button>
      </div>
      <${Keys} side="prizes" ...${everyRow} ...${prizes} />
      <div class="step" id="step" aria-live="polite">${step()}</div>
      <${Keys} side="mine" ...${everyRow} mix=${shownMix(advice.answer, "mine")} ...${bids("mine")} />
      <${Keys} side="theirs" ...${everyRow} ...${bids("theirs")} />
    </section>
  `;
}
