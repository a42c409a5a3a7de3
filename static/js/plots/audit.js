// The audit: what one Gaussian costs each unit, and each unit's radial profile.

import { badge, colour, custom, errorScale, labelled, plot } from "../theme.js";

/** @import {Audit, Drawing} from "../types.js" */

const CLOSE = 0.1;

/**
 * @param {Audit} audit
 * @param {number} width
 * @returns {Drawing}
 */
export function costs({ units }, width) {
  /** @param {Audit["units"][number]} unit */
  const error = (unit) => Math.max(unit.error, 1e-3);
  const decades = units.map((unit) => unit.log_c / Math.LN10);
  const svg = plot({
    width,
    height: 310,
    marginLeft: 58,
    inset: 14,
    x: { ...labelled("log₁₀ C"), domain: [Math.min(-1, ...decades), Math.max(1, ...decades)] },
    y: {
      ...errorScale("error on the data", [0.05, 0.5, ...units.map(error)]),
      tickFormat: (tick) => d3.format("~%")(tick),
    },
    marks: [
      Plot.ruleY([CLOSE], { stroke: colour("gaussian"), strokeWidth: 1.6 }),
      Plot.ruleX([0], { stroke: colour("ink"), strokeWidth: 1.6 }),
      custom((group, x, y) => {
        for (const unit of units.toReversed()) badge(group, unit, x(unit.log_c / Math.LN10), y(error(unit)));
      }),
    ],
  });
  const legend = [
    { label: "C = 1", colour: colour("ink") },
    { label: "a match, below", colour: colour("gaussian") },
  ];
  return { svg, legend, table: () => units.map(({ number, log_c, error }) => ({ unit: number, log_c, error })) };
}

/**
 * @param {Audit} audit
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function radial({ units }, width, index) {
  const { distances: x, sigmoid, gaussian, span, rows = [] } = units[index].detail;
  const top = 1.15 * Math.max(...sigmoid) || 1;
  const svg = plot({
    width,
    height: 170,
    marginTop: 22,
    marginBottom: 34,
    marginLeft: top < 0.01 ? 46 : 32,
    x: labelled("distance from its centre"),
    y: {
      ...labelled("activation"),
      labelAnchor: "top",
      ticks: 3,
      domain: [0, top],
      insetBottom: 9,
      tickFormat: top < 0.01 ? ".0e" : undefined,
    },
    marks: [
      Plot.rect([span], { x1: (d) => d[0], x2: (d) => d[1], fill: colour("data"), fillOpacity: 0.1 }),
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
  return {
    svg,
    legend,
    table: () => x.map((distance, i) => ({ distance, sigmoid: sigmoid[i], gaussian: gaussian[i] })),
  };
}
