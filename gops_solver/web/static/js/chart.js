// The value of a game, round by round.

import { h, svg } from "./dom.js";
import { digitsFor, signed } from "./words.js";

const MARGIN = { left: 46, right: 18, top: 16, bottom: 28 };
const HEIGHT = 270;

/** Round figures that take in 0 and all the values. */
function ticksFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max(high - low, 0.5) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const [first, last] = [Math.floor(low / step + 1e-6), Math.ceil(high / step - 1e-6)];
  const ticks = Array.from({ length: Math.max(last - first, 1) + 1 }, (_, at) => (first + at) * step);
  return [ticks, step < 1 ? 1 : 0];
}

function drawing({ rounds, start, rules }, address, width) {
  const values = [start, ...rounds.map((round) => round.value_after)];
  const [ticks, tickDigits] = ticksFor(values);
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (at) => MARGIN.left + ((right - MARGIN.left) * at) / rounds.length;
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const line = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");

  const rule = (tick) => [
    svg("line", { class: tick ? "rule" : "zero", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" }, signed(tick, tickDigits)),
  ];
  const point = (round, at) => {
    const [cx, cy] = [x(at + 1), y(round.value_after)];
    const label = `Round ${round.number}: ${signed(round.value_after, digitsFor(rules.objective))}`;
    const mark = round.my_cost
      ? svg("path", { class: "mistake", d: `M${cx - 7} ${cy - 5}h14l-7 12z` })
      : svg("circle", { class: "sound", cx, cy, r: 4.5 });
    const number = svg("text", { x: cx, y: HEIGHT - 8, "text-anchor": "middle" }, round.number);
    const target = svg("circle", { class: "target", cx, cy, r: 13 });
    return [number, svg("a", { href: address(round), tabindex: -1 }, svg("title", {}, label), target, mark)];
  };
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "group",
      "aria-label": "The value after each round, as in the table below",
    },
    ticks.map(rule),
    svg("polygon", { class: "area", points: `${x(0)},${y(0)} ${line} ${right},${y(0)}` }),
    svg("polyline", { class: "line", points: line }),
    rounds.map(point),
  );
}

/** Drawn again at each width, so that its text keeps its size on a phone. */
export function valueChart(review, address) {
  const chart = h("div.chart", { "--height": `${HEIGHT}px` });
  new ResizeObserver(
    () => chart.clientWidth && chart.replaceChildren(drawing(review, address, chart.clientWidth)),
  ).observe(chart);
  return chart;
}
