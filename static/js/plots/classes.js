// A classifier's calibration, and its ROC curve. Lengths are in pixels.

import { colour } from "../colours.js";
import { MARGINS, plot } from "../plot.js";
import { linearScale } from "../scales.js";

/** @import {ScaleOptions} from "@observablehq/plot" */
/** @import {Axis, Drawing} from "../types.js" */

/**
 * @typedef {{rows: number, events: number, predicted: number, observed: number, lower: number, upper: number}} Bin
 * @typedef {{threshold: number, recall: number, false_positive_rate: number}} Cutoff
 *
 * @typedef {object} Classes
 * @property {{auc: number}} model
 * @property {string} [event]
 * @property {Bin[]} calibration
 * @property {Cutoff[]} thresholds
 *
 * @typedef {{classes: Classes, target: Axis}} Fit
 */

const LARGEST_SIDE = 310;
const INSET = 6;
const LEFT_MARGIN = 56;

/** An event with a smaller share of the rows than this has its bins crowded near 0, and gets square-root axes. */
const RARE_SHARE = 0.15;
/** The ticks of such an axis, as shares of its length. Each becomes the nearest round percentage. */
const ROOT_TICKS = { count: 5, format: ".1r" };

const percent = d3.format(".2~%");

/**
 * Names the event with its column, since "1" alone says little. More than two classes have no event.
 * @param {Fit} fit
 */
function eventOf({ classes, target }) {
  return classes.event && `${target.label} = ${classes.event}`;
}

/**
 * The frame of a plot whose two axes are alike, with its diagonal.
 * @param {number} width
 * @param {number[]} domain
 */
function square(width, domain) {
  const beside = LEFT_MARGIN + MARGINS.marginRight;
  const side = Math.min(LARGEST_SIDE, width - beside);
  const height = side + MARGINS.marginTop + MARGINS.marginBottom;
  return {
    frame: { width: side + beside, height, marginLeft: LEFT_MARGIN, grid: true, inset: INSET },
    diagonal: Plot.line(domain, { x: Number, y: Number, strokeWidth: 1, strokeDasharray: "3 3" }),
  };
}

/**
 * @param {string} label
 * @param {ScaleOptions} options
 * @returns {ScaleOptions}
 */
function shareScale(label, options) {
  return { ...linearScale(label), tickFormat: percent, ...options };
}

/**
 * The axes of a calibration plot, which reach no further than its bars.
 * @param {Bin[]} bins
 */
function calibrationAxes(bins) {
  const most = d3.max(bins, (bin) => Math.max(bin.upper, bin.predicted)) ?? 1;
  const domain = d3.nice(0, most, ROOT_TICKS.count);
  const share = d3.sum(bins, (bin) => bin.events) / d3.sum(bins, (bin) => bin.rows);
  if (share >= RARE_SHARE) {
    return { domain };
  }
  const evenlySpaced = d3.range(ROOT_TICKS.count + 1).map((i) => domain[1] * (i / ROOT_TICKS.count) ** 2);
  const ticks = evenlySpaced.map((tick) => Number(d3.format(ROOT_TICKS.format)(tick)));
  return { domain, type: /** @type {const} */ ("sqrt"), ticks: ticks.filter((tick) => tick <= domain[1]) };
}

/** @param {Bin} bin */
function describeBin({ rows, events, predicted, observed, lower, upper }) {
  const lines = [
    `predicted ${percent(predicted)}`,
    `observed ${percent(observed)}: ${events} of ${rows} rows`,
    `90% interval ${percent(lower)} to ${percent(upper)}`,
  ];
  return lines.join("\n");
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function calibration(fit, width) {
  const bins = fit.classes.calibration;
  const event = eventOf(fit);
  const axes = calibrationAxes(bins);
  const { frame, diagonal } = square(width, axes.domain);
  const data = colour("data");
  const place = { x: "predicted", y: "observed" };
  const svg = plot({
    ...frame,
    x: shareScale(`probability of ${event ?? "the likeliest class"}`, axes),
    y: shareScale(event ? `observed share of ${event}` : "observed share right", axes),
    marks: [
      diagonal,
      Plot.ruleX(bins, {
        x: "predicted",
        y1: "lower",
        y2: "upper",
        stroke: data,
        strokeWidth: 1.5,
        strokeOpacity: 0.6,
      }),
      Plot.dot(bins, { ...place, r: 4, fill: data }),
      Plot.tip(bins, Plot.pointer({ ...place, title: describeBin, fill: colour("panel") })),
    ],
  });
  const label = axes.type ? "90% intervals; square-root axes" : "with 90% intervals";
  return { svg, legend: [{ label, colour: data }], table: () => bins };
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @param {number} index of the chosen threshold
 * @returns {Drawing}
 */
export function roc(fit, width, index) {
  const { model, thresholds } = fit.classes;
  const domain = [0, 1];
  const { frame, diagonal } = square(width, domain);
  const place = { x: "false_positive_rate", y: "recall" };
  const curve = [{ false_positive_rate: 1, recall: 1 }, ...thresholds, { false_positive_rate: 0, recall: 0 }];
  const chosen = thresholds[index];
  const svg = plot({
    ...frame,
    x: shareScale("false positive rate", { domain }),
    y: shareScale(`recall of ${eventOf(fit)}`, { domain }),
    marks: [
      diagonal,
      Plot.line(curve, { ...place, stroke: colour("data"), strokeWidth: 2 }),
      Plot.dot([chosen], { ...place, r: 6, fill: colour("ink"), stroke: colour("panel"), strokeWidth: 2 }),
    ],
  });
  const legend = [
    { label: `AUC ${d3.format(".3f")(model.auc)}`, colour: colour("data") },
    { label: `threshold ${chosen.threshold}`, colour: colour("ink") },
  ];
  return { svg, legend, table: () => thresholds };
}

/**
 * Returns the index of the threshold that lies nearest the pointer on an ROC curve. Of several at one place, it is the highest.
 * @param {Fit} fit
 * @param {ReturnType<typeof plot>} svg
 * @param {Event} event
 */
export function nearestThreshold({ classes: { thresholds } }, svg, event) {
  const [x, y] = d3.pointer(event, svg);
  const distances = thresholds.map((at) =>
    Math.hypot(svg.scale("x")?.apply(at.false_positive_rate) - x, svg.scale("y")?.apply(at.recall) - y),
  );
  return distances.lastIndexOf(Math.min(...distances));
}
