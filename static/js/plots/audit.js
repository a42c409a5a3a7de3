// The audit: what one Gaussian costs each unit, and each unit's radial profile.

import { colour, SEVERAL_TINT, tint } from "../colours.js";
import { CARD_SIZE, customMark, plot } from "../plot.js";
import { LOG_MARGIN, linearScale, logScale } from "../scales.js";
import { addBadge } from "../svg.js";

/** @import {Audit, AuditedUnits, Drawing} from "../types.js" */

/**
 * A Gaussian with an error below `match` matches its unit. The axis always spans `low` to `high`, so that this line is
 * on it, and an error below `floor` is drawn there.
 */
const ERROR = { match: 0.1, low: 0.05, high: 0.5, floor: 1e-3 };

/** A profile's axis goes beyond it by this share of its range, since the Gaussian may. */
const HEADROOM = 0.15;
/** An axis that ends below `top` has exponents, and a wider margin for them. */
const TINY_AXIS = { top: 0.01, marginLeft: 46, tickFormat: ".0e" };
const USUAL_AXIS = { marginLeft: 36, tickFormat: undefined };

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
 * @param {AuditedUnits} units
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function radial({ cards }, width, index) {
  const { distances: x, activation, gaussian, several, span, rows = [], row_values = [] } = cards[index].detail;
  const least = Math.min(0, ...activation);
  const most = Math.max(0, ...activation);
  const room = HEADROOM * (most - least) || 1;
  const domain = [least < 0 ? least - room : 0, most + room];
  const { marginLeft, tickFormat } = most - least < TINY_AXIS.top && most > least ? TINY_AXIS : USUAL_AXIS;
  // The Gaussians were fitted where the rows lie, and are drawn there alone.
  const [nearest, farthest] = span;
  const amongRows = (/** @type {number} */ distance) => distance >= nearest && distance <= farthest;
  const standIn = { x, filter: amongRows, stroke: colour("gaussian"), clip: true };
  const svg = plot({
    width,
    ...CARD_SIZE,
    marginLeft,
    x: { ...linearScale("distance from its centre"), ticks: 5 },
    y: { ...linearScale("activation"), labelAnchor: "top", ticks: 3, domain, insetBottom: 9, tickFormat },
    marks: [
      Plot.rect([span], {
        x1: nearest,
        x2: farthest,
        fill: colour("data"),
        fillOpacity: 0.07,
      }),
      Plot.line(x, { x, y: activation, stroke: colour("ridge"), strokeWidth: 2.4 }),
      Plot.line(x, { ...standIn, y: several, stroke: tint(colour("gaussian"), SEVERAL_TINT), strokeWidth: 1.5 }),
      Plot.line(x, { ...standIn, y: gaussian, strokeWidth: 2.2, strokeDasharray: "2 5" }),
      Plot.dot(rows, { x: rows, y: row_values, r: 2.2, fill: colour("data"), fillOpacity: 0.45 }),
    ],
  });
  const legend = [
    { label: "unit", colour: colour("ridge") },
    { label: "1 Gaussian", colour: colour("gaussian") },
    { label: "up to 4", colour: tint(colour("gaussian"), SEVERAL_TINT) },
    { label: "rows", colour: colour("data") },
  ];
  const table = () =>
    x.map((distance, i) => ({ distance, activation: activation[i], gaussian: gaussian[i], several: several[i] }));
  return { svg, legend, table };
}
