// The value of a game, round by round.

import { explorerLink } from "../core/address.js";
import { html, useLayoutEffect, useRef, useState } from "../core/view.js";
import { digitsFor, signed } from "../core/words.js";

const MARGIN = { left: 46, right: 18, top: 16, bottom: 28 };
const HEIGHT = 270;

/** Round figures that take in 0 and all the values, and the decimals that they need. */
function ticksFor(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values);
  const rough = Math.max(high - low, 0.5) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.floor(low / step + 1e-6);
  const last = Math.ceil(high / step - 1e-6);
  const ticks = Array.from({ length: Math.max(last - first, 1) + 1 }, (_, at) => (first + at) * step);
  return { ticks, tickDigits: step < 1 ? 1 : 0 };
}

function drawing({ rounds, start, rules }, width) {
  const values = [start, ...rounds.map((round) => round.value_after)];
  const { ticks, tickDigits } = ticksFor(values);
  const right = width - MARGIN.right;
  const bottom = HEIGHT - MARGIN.bottom;
  const x = (at) => MARGIN.left + ((right - MARGIN.left) * at) / rounds.length;
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const line = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");

  const rule = (tick) => html`
    <line class=${tick ? "rule" : "zero"} x1=${MARGIN.left} x2=${right} y1=${y(tick)} y2=${y(tick)} />
    <text x=${MARGIN.left - 8} y=${y(tick) + 4} text-anchor="end">${signed(tick, tickDigits)}</text>
  `;

  function point(round, at) {
    const cx = x(at + 1);
    const cy = y(round.value_after);
    const mark = round.my_cost
      ? html`<path class="mistake" d="M${cx - 7} ${cy - 5}h14l-7 12z" />`
      : html`<circle class="sound" cx=${cx} cy=${cy} r="4.5" />`;
    return html`
      <text x=${cx} y=${HEIGHT - 8} text-anchor="middle">${round.number}</text>
      <a href=${explorerLink(rules, round.position)} tabindex="-1">
        <title>Round ${round.number}: ${signed(round.value_after, digitsFor(rules.objective))}</title>
        <circle class="target" cx=${cx} cy=${cy} r="13" />${mark}
      </a>
    `;
  }

  return html`
    <svg viewBox="0 0 ${width} ${HEIGHT}" role="group" aria-label="The value after each round, as in the table below">
      ${ticks.map(rule)}
      <polygon class="area" points="${x(0)},${y(0)} ${line} ${right},${y(0)}" />
      <polyline class="line" points=${line} />
      ${rounds.map(point)}
    </svg>
  `;
}

/** Drawn again at each width, so that its text keeps its size on a phone. */
export function ValueChart({ review }) {
  const box = useRef(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return html`
    <div class="chart" ref=${box} style=${{ height: `${HEIGHT}px` }}>${width > 0 && drawing(review, width)}</div>
  `;
}
