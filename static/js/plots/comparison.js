// Recipes side by side.

import { gridValue } from "../arrays.js";
import { classColour, colour } from "../colours.js";
import { CHARACTER_WIDTH } from "../labels.js";
import { customMark, plot } from "../plot.js";
import { axisMargin, columnScale, isSquaredError, LOG_MARGIN, linearScale, logScale, userValue } from "../scales.js";
import { addText } from "../svg.js";

/** @import {Comparison, Drawing, Entry} from "../types.js" */
/** @typedef {{left: number, right: number, y: number}} Box The place of a dot or a name, one line high. */

/** These are in pixels. */
const DOT_RADIUS = 4.5;
const LINE_HEIGHT = 11;
const OVERLAY = { height: 330, yAxisLength: 300 };

/** The distance between two recipes' dots on a level, where the levels are 1 apart. */
const DOT_SPACING = 0.08;

/**
 * Each of the overlaid recipes has a colour, and the rest are grey.
 * @param {Comparison} comparison
 * @param {string} name
 */
function recipeColour(comparison, name) {
  const index = comparison.overlay.names.indexOf(name);
  return index >= 0 ? classColour(index) : colour("muted");
}

/** @param {Comparison} comparison */
function legendOf(comparison) {
  return comparison.overlay.names.map((label) => ({ label, colour: recipeColour(comparison, label) }));
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < LINE_HEIGHT;
}

/**
 * Puts each dot's name to its right or its left, the best first. A name that would cover a dot, another name or an edge
 * is left to the legend and the dot's tooltip.
 * @param {{name: string, x: number, y: number}[]} dots
 * @param {number} width
 */
function placeNames(dots, width) {
  const taken = dots.map(({ x, y }) => ({ left: x - DOT_RADIUS, right: x + DOT_RADIUS, y }));
  /** @param {Box} box */
  const isFree = (box) => box.left >= LOG_MARGIN && box.right <= width && !taken.some((other) => overlap(box, other));
  const labels = [];
  for (const { name, x, y } of dots) {
    const length = CHARACTER_WIDTH * name.length;
    const gap = 2 * DOT_RADIUS;
    const onTheRight = { anchor: "start", x: x + gap, y, left: x + gap, right: x + gap + length };
    const onTheLeft = { anchor: "end", x: x - gap, y, left: x - gap - length, right: x - gap };
    const place = [onTheRight, onTheLeft].find(isFree);
    if (!place) {
      continue;
    }
    labels.push({ name, ...place });
    taken.push(place);
  }
  return labels;
}

/**
 * @param {Entry[]} entries
 * @param {number} width
 */
function nameMarks(entries, width) {
  return customMark((group, toX, toY) => {
    const dots = entries.map(({ name, parameters, error }) => ({ name, x: toX(parameters), y: toY(error) }));
    for (const { name, x, y, anchor } of placeNames(dots, width)) {
      addText(group, name, { x, y, "text-anchor": anchor });
    }
  });
}

/**
 * Each recipe's error against its size.
 * @param {Comparison} comparison
 * @param {number} width
 * @returns {Drawing}
 */
export function frontier(comparison, width) {
  const { measure } = comparison;
  const entries = comparison.entries.filter((entry) => entry.error !== null);
  const errors = entries.flatMap((entry) => entry.errors);
  const sizes = entries.map((entry) => entry.parameters);
  /** @param {Entry} entry */
  const colourOf = (entry) => recipeColour(comparison, entry.name);
  const ranges = Plot.ruleX(entries, {
    x: "parameters",
    y1: (entry) => d3.min(entry.errors),
    y2: (entry) => d3.max(entry.errors),
    stroke: colourOf,
    strokeOpacity: 0.5,
  });
  const means = Plot.dot(entries, { x: "parameters", y: "error", r: DOT_RADIUS, title: "name", fill: colourOf });
  const errorScale = isSquaredError(measure) ? logScale(measure, errors) : linearScale(measure);
  const svg = plot({
    width,
    height: 360,
    marginLeft: LOG_MARGIN,
    x: { ...logScale("parameters", sizes), insetLeft: 14, insetRight: 14 },
    y: { ...errorScale, grid: true, inset: 10 },
    marks: [ranges, means, nameMarks(entries, width)],
  });
  const table = () => entries.map(({ name, error, spread, parameters }) => ({ name, error, spread, parameters }));
  return { svg, legend: legendOf(comparison), table };
}

/**
 * The best recipes' predictions along one input.
 * @param {Comparison} comparison
 * @param {number} width
 * @returns {Drawing}
 */
export function overlay(comparison, width) {
  const { x, y, names, curves, points } = comparison.overlay;
  const size = curves[0]?.length ?? 0;
  const along = d3.range(size).map((step) => (x.levels ? step : gridValue(x, step, size)));
  const predictions = curves.map((curve, i) => {
    const ink = recipeColour(comparison, names[i]);
    if (!x.levels) {
      return Plot.line(along, { x: along, y: curve, stroke: ink, clip: true });
    }
    // A category has nothing between its levels, so each gets dots, side by side.
    const offset = (i - (curves.length - 1) / 2) * DOT_SPACING;
    return Plot.dot(along, { x: (level) => level + offset, y: curve, r: 3.5, fill: ink, clip: true });
  });
  const rows =
    points && Plot.dot(points.x, { x: points.x, y: points.target, r: 1.8, fill: colour("data"), fillOpacity: 0.3 });
  const svg = plot({
    width,
    height: OVERLAY.height,
    marginLeft: axisMargin(y),
    x: columnScale(x, width),
    y: { ...columnScale(y, OVERLAY.yAxisLength), grid: true },
    marks: [rows, predictions],
  });
  /** @type {(value: number, step: number) => Record<string, unknown>} */
  const tableRow = (value, step) => ({
    [x.label]: userValue(x, value),
    ...Object.fromEntries(names.map((name, i) => [name, curves[i][step]])),
  });
  return { svg, legend: legendOf(comparison), table: () => along.map(tableRow) };
}
