// The audit: what one Gaussian costs each unit, and each unit's radial profile.

import { colour } from "../colours.js";
import { CARD_SIZE, customMark, plot } from "../plot.js";
import { LOG_MARGIN, linearScale, logScale } from "../scales.js";
import { addBadge } from "../svg.js";

/** @import {Audit, Drawing} from "../types.js" */

/**
 * A Gaussian with an error below `match` matches its unit. The axis always spans `low` to `high`, so that this line is
 * on it, and an error below `floor` is drawn there.
 */
const ERROR = { match: 0.1, low: 0.05, high: 0.5, floor: 1e-3 };

/** A profile's axis goes above its peak by this factor, since the Gaussian may. */
const HEADROOM = 1.15;
/** An axis that ends below `top` has exponents, and a wider margin for them. */
const TINY_AXIS = { top: 0.01, marginLeft: 46, tickFormat: ".0e" };
const USUAL_AXIS = { marginLeft: 32, tickFormat: undefined };

/**
 * @param {Audit} audit
 * @param {number} width
 * @returns {Drawing}
 */
export function costs({ units }, width) {
  const points = units.map((unit) => ({
    unit,
    log10C: unit.log_c / Math.LN10,
    error: Math.max(unit.error, ERROR.floor),
  }));
  const decades = points.map((point) => point.log10C);
  const errors = points.map((point) => point.error);
  // The first units matter most, so they are drawn last, on top.
  const badges = customMark((group, x, y) => {
    for (const { unit, log10C, error } of points.toReversed()) {
      addBadge(group, unit, x(log10C), y(error));
    }
  });
  const svg = plot({
    width,
    height: 310,
    marginLeft: LOG_MARGIN,
    inset: 14,
    x: { ...linearScale("log₁₀ C"), domain: [Math.min(-1, ...decades), Math.max(1, ...decades)] },
    y: { ...logScale("error on the data", [ERROR.low, ERROR.high, ...errors]), tickFormat: d3.format("~%") },
    marks: [
      Plot.ruleY([ERROR.match], { stroke: colour("gaussian"), strokeWidth: 1.6 }),
      Plot.ruleX([0], { stroke: colour("ink"), strokeWidth: 1.6 }),
      badges,
    ],
  });
  const legend = [
    { label: "C = 1", colour: colour("ink") },
    { label: "a match, below", colour: colour("gaussian") },
  ];
  const table = () => units.map(({ number, log_c, error }) => ({ unit: number, log_c, error }));
  return { svg, legend, table };
}

/**
 * @param {Audit} audit
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function radial({ units }, width, index) {
  const { distances: x, sigmoid, gaussian, span, rows = [] } = units[index].detail;
  const top = HEADROOM * Math.max(...sigmoid) || 1;
  const { marginLeft, tickFormat } = top < TINY_AXIS.top ? TINY_AXIS : USUAL_AXIS;
  const svg = plot({
    width,
    ...CARD_SIZE,
    marginLeft,
    x: linearScale("distance from its centre"),
    y: { ...linearScale("activation"), labelAnchor: "top", ticks: 3, domain: [0, top], insetBottom: 9, tickFormat },
    marks: [
      Plot.rect([span], {
        x1: ([nearest]) => nearest,
        x2: ([, farthest]) => farthest,
        fill: colour("data"),
        fillOpacity: 0.1,
      }),
      Plot.dot(rows, { x: rows, frameAnchor: "bottom", dy: -3, r: 1.6, fill: colour("data"), fillOpacity: 0.4 }),
      Plot.line(x, { x, y: sigmoid, stroke: colour("sigmoid"), strokeWidth: 2.4 }),
      Plot.line(x, {
        x,
        y: gaussian,
        stroke: colour("gaussian"),
        strokeWidth: 2.2,
        strokeDasharray: "2 5",
        clip: true,
      }),
    ],
  });
  const legend = [
    { label: "the unit", colour: colour("sigmoid") },
    { label: "nearest Gaussian", colour: colour("gaussian") },
    { label: "the rows", colour: colour("data") },
  ];
  const table = () => x.map((distance, i) => ({ distance, sigmoid: sigmoid[i], gaussian: gaussian[i] }));
  return { svg, legend, table };
}
