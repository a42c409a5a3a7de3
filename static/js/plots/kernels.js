// The explorer's plots that compare a unit's radial profile with something else: rows, or sums of Gaussians.

import { colour } from "../colours.js";
import { plot } from "../plot.js";
import { linearScale } from "../scales.js";
import { add, addText, CENTRED, emptySvg } from "../svg.js";

/** @import {Drawing, Part, State} from "../types.js" */

/** The plots are as tall as the lines beside them. Lengths are in pixels. */
const HEIGHT = 280;
const BARS = { top: 26, bottom: 242, side: 16, padding: 0.3, valueLift: 9, tickY: 253, titleY: 272 };
/** The axis reaches at least this error, so that small errors look small. */
const LEAST_TOP_ERROR = 0.2;
/** A smaller error is written with an exponent, since its zeros would not fit over its bar. */
const LEAST_PERCENTAGE = 1e-4;

/**
 * A bar for the error of each number of Gaussians.
 * @param {Part} part
 * @param {State} _state
 * @param {number} width
 * @returns {Drawing}
 */
export function matchBars({ matches }, _state, width) {
  const svg = emptySvg(width, HEIGHT);
  const counts = matches.map(({ count }) => count);
  const x = d3.scaleBand(counts, [BARS.side, width - BARS.side]).padding(BARS.padding);
  const y = d3.scaleLinear([0, Math.max(matches[0].error, LEAST_TOP_ERROR)], [BARS.bottom, BARS.top]);
  const muted = { ...CENTRED, fill: colour("muted") };
  for (const { count, error } of matches) {
    const left = x(count) ?? 0;
    const middle = left + x.bandwidth() / 2;
    const height = BARS.bottom - y(error);
    add(svg, "rect", { x: left, y: y(error), width: x.bandwidth(), height, fill: colour("gaussian") });
    const format = d3.format(error > 0 && error < LEAST_PERCENTAGE ? ".0e" : ".2~p");
    addText(svg, format(error), { x: middle, y: y(error) - BARS.valueLift, ...CENTRED });
    addText(svg, String(count), { x: middle, y: BARS.tickY, ...muted });
  }
  add(svg, "path", { d: `M${BARS.side},${BARS.bottom}H${width - BARS.side}`, stroke: colour("muted") });
  addText(svg, "Gaussians", { x: width / 2, y: BARS.titleY, ...muted });
  return { svg, legend: [{ label: "the relative error", colour: colour("gaussian") }], table: () => matches };
}

/**
 * The value that a network computes for each normalised row, over the unit's radial profile.
 * @param {Part} part
 * @param {State} _state
 * @param {number} width
 * @returns {Drawing}
 */
export function foldedUnit({ cloud, lines }, _state, width) {
  const { x, x_label, y_label, series } = lines.folded;
  const [profile] = series;
  const svg = plot({
    width,
    height: HEIGHT,
    marginLeft: 58,
    x: linearScale(x_label),
    y: { ...linearScale(y_label), grid: true, ticks: 5 },
    marks: [
      Plot.dot(cloud.rows, { x: "distance", y: "value", r: 4, fill: colour("sigmoid"), fillOpacity: 0.75 }),
      Plot.line(x, { x, y: profile.y, stroke: colour("gaussian"), strokeWidth: 2 }),
    ],
  });
  const legend = [
    { label: "φ(w·(γ⊙u + β) + θ) on each row", colour: colour("sigmoid") },
    { label: profile.label, colour: colour("gaussian") },
  ];
  const table = () => [
    ...cloud.rows.map(({ distance, value }) => ({ series: "row", distance, value })),
    ...x.map((distance, i) => ({ series: "profile", distance, value: profile.y[i] })),
  ];
  return { svg, legend, table };
}
