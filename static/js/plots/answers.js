// Predicted against actual values, and the residuals.

import { colour } from "../colours.js";
import { plot } from "../plot.js";
import { axisMargin, LOG_MARGIN, linearScale, logScale } from "../scales.js";

/** @import {Markish, ScaleOptions} from "@observablehq/plot" */
/** @import {Drawing, Fit} from "../types.js" */

/**
 * @typedef {{line: number, set: string, actual: number, predicted: number, residual: number}} Row
 *
 * @typedef {object} Layout What sets the two plots apart.
 * @property {"actual" | "residual" | ((row: Row) => number)} y
 * @property {string} yLabel
 * @property {number[]} yDomain
 * @property {number[]} [xDomain]
 * @property {Markish} guide The line on which a perfect fit would lie.
 */

const MAX_HEIGHT = 340;
/** A long-tailed target’s ticks, such as 100,000, need so many more pixels than an error’s. */
const WIDE_TICKS = 10;
/** Among more rows than `crowd`, the dots are smaller. */
const DOT = { radius: 2.4, crowdedRadius: 1.8, crowd: 1500 };

/** @param {number} rows */
export function dotRadius(rows) {
  return rows > DOT.crowd ? DOT.crowdedRadius : DOT.radius;
}

/**
 * @param {Fit} fit
 * @returns {Row[]}
 */
function rowsOf(fit) {
  const { lines, actual, predicted, training } = fit.answers;
  return actual.map((value, i) => ({
    line: lines[i],
    set: i < training ? "training" : "held out",
    actual: value,
    predicted: predicted[i],
    residual: value - predicted[i],
  }));
}

/**
 * Plot's own format, to three decimals, would write 1e-12 as 0.
 * @param {number} value
 */
export function formatValue(value) {
  return d3.format(Math.abs(value) < 1 ? ".4~g" : ",.3~f")(value);
}

/**
 * Divides rows into training and held-out ones. If there are both, the training rows are hollow and grey.
 * @param {Row[]} rows
 */
function setsOf(rows) {
  const groups = d3.groups(rows, (row) => row.set);
  return groups.map(([label, members]) => {
    const hollow = label === "training" && groups.length > 1;
    return { label, members, hollow, colour: colour(hollow ? "muted" : "data") };
  });
}

/** @param {{hollow: boolean, colour: string}} set */
function dotStyle(set) {
  if (set.hollow) {
    return { stroke: set.colour, strokeWidth: 0.8, strokeOpacity: 0.4 };
  }
  return { fill: set.colour, fillOpacity: 0.8 };
}

/**
 * @param {Fit} fit
 * @param {Row[]} rows
 * @param {number} width
 * @param {Layout} layout
 * @returns {Drawing}
 */
function scatter({ target, answers: { log } }, rows, width, { y, yLabel, yDomain, xDomain, guide }) {
  /** @type {(label: string, domain?: number[]) => ScaleOptions} */
  const scale = (label, domain) =>
    log ? logScale(label, domain ?? rows.map((row) => row.predicted)) : { ...linearScale(label), domain };
  const sets = setsOf(rows);
  const r = dotRadius(rows.length);
  const dots = sets.map((set) => Plot.dot(set.members, { x: "predicted", y, r, ...dotStyle(set) }));
  const tooltip = Plot.pointer({
    x: "predicted",
    y,
    channels: { line: "line" },
    format: { line: "d", x: formatValue, y: formatValue },
    fill: colour("panel"),
  });
  const svg = plot({
    width,
    height: Math.min(MAX_HEIGHT, width),
    marginLeft: log ? LOG_MARGIN + WIDE_TICKS : axisMargin({ ...target, low: yDomain[0], high: yDomain[1] }),
    grid: true,
    inset: 6,
    x: scale(`predicted ${target.label}`, xDomain),
    y: scale(yLabel, yDomain),
    marks: [guide, dots, Plot.tip(rows, tooltip)],
  });
  return { svg, legend: sets, table: () => rows };
}

/**
 * @param {Fit} fit
 * @param {number} width
 */
export function answers(fit, width) {
  const rows = rowsOf(fit);
  const values = rows.flatMap((row) => [row.actual, row.predicted]);
  const domain = [d3.min(values) ?? 0, d3.max(values) ?? 1];
  return scatter(fit, rows, width, {
    y: "actual",
    yLabel: `actual ${fit.target.label}`,
    yDomain: domain,
    xDomain: domain,
    guide: Plot.line(domain, { x: Number, y: Number, strokeWidth: 1 }),
  });
}

/**
 * @param {Fit} fit
 * @param {number} width
 */
export function residuals(fit, width) {
  const rows = rowsOf(fit);
  if (fit.answers.log) {
    const ratio = (/** @type {Row} */ row) => row.actual / row.predicted;
    const yDomain = [1, ...rows.map(ratio)];
    return scatter(fit, rows, width, { y: ratio, yLabel: "actual ÷ predicted", yDomain, guide: Plot.ruleY([1]) });
  }
  const largest = d3.max(rows, (row) => Math.abs(row.residual)) || 1;
  return scatter(fit, rows, width, {
    y: "residual",
    yLabel: "residual",
    yDomain: [-largest, largest],
    guide: Plot.ruleY([0]),
  });
}
