// Recipes side by side.

import { CHARACTER_WIDTH } from "../labels.js";
import {
  axisMargin,
  classColour,
  colour,
  custom,
  errorScale,
  labelled,
  plot,
  scale,
  text,
  userValue,
} from "../theme.js";

/** @import {Comparison, Drawing} from "../types.js" */

/** In pixels. */
const FRONTIER_MARGIN = 58;
const DOT_RADIUS = 4.5;
const LINE_HEIGHT = 11;

/** The distance between two recipes' dots on a level, where the levels are 1 apart. */
const DOT_SPACING = 0.08;

/**
 * A colour for each of the overlaid recipes, and grey for the rest.
 * @param {Comparison} comparison
 */
function inks({ overlay: { names } }) {
  return (/** @type {string} */ name) => (names.includes(name) ? classColour(names.indexOf(name)) : colour("muted"));
}

/**
 * Puts each dot's name to its right or its left, the best first. A name that would cover a dot, another name or an edge
 * is left to the legend and the dot's tooltip.
 * @param {{name: string, x: number, y: number}[]} dots
 * @param {number} width
 */
function placeNames(dots, width) {
  const taken = dots.map(({ x, y }) => ({ left: x - DOT_RADIUS, right: x + DOT_RADIUS, y }));
  /** @param {(typeof taken)[0]} box */
  const isFree = ({ left, right, y }) =>
    left >= FRONTIER_MARGIN &&
    right <= width &&
    taken.every((other) => other.right <= left || other.left >= right || Math.abs(other.y - y) >= LINE_HEIGHT);
  const labels = [];
  for (const { name, x, y } of dots) {
    const length = CHARACTER_WIDTH * name.length;
    const gap = 2 * DOT_RADIUS;
    const place = [
      { anchor: "start", x: x + gap, y, left: x + gap, right: x + gap + length },
      { anchor: "end", x: x - gap, y, left: x - gap - length, right: x - gap },
    ].find(isFree);
    if (!place) continue;
    labels.push({ name, ...place });
    taken.push(place);
  }
  return labels;
}

/**
 * @param {Comparison} comparison
 * @param {number} width
 * @returns {Drawing}
 */
export function frontier(comparison, width) {
  const { measure } = comparison;
  const entries = comparison.entries.filter((entry) => entry.error !== null);
  const ink = inks(comparison);
  const errors = entries.flatMap((entry) => entry.errors);
  const sizes = entries.map((entry) => entry.parameters);
  const svg = plot({
    width,
    height: 360,
    marginLeft: FRONTIER_MARGIN,
    x: { ...errorScale("parameters", sizes), insetLeft: 14, insetRight: 14 },
    y: { ...(measure.startsWith("MSE") ? errorScale(measure, errors) : labelled(measure)), grid: true, inset: 10 },
    marks: [
      Plot.ruleX(entries, {
        x: "parameters",
        y1: (entry) => d3.min(entry.errors),
        y2: (entry) => d3.max(entry.errors),
        stroke: (entry) => ink(entry.name),
        strokeOpacity: 0.5,
      }),
      Plot.dot(entries, {
        x: "parameters",
        y: "error",
        r: DOT_RADIUS,
        title: "name",
        fill: (entry) => ink(entry.name),
      }),
      custom((group, x, y) => {
        const dots = entries.map(({ name, parameters, error }) => ({ name, x: x(parameters), y: y(error) }));
        for (const label of placeNames(dots, width)) text(group, label.name, label.x, label.y, label.anchor);
      }),
    ],
  });
  return {
    svg,
    legend: comparison.overlay.names.map((label) => ({ label, colour: ink(label) })),
    table: () => entries.map(({ name, error, spread, parameters }) => ({ name, error, spread, parameters })),
  };
}

/**
 * @param {Comparison} comparison
 * @param {number} width
 * @returns {Drawing}
 */
export function overlay(comparison, width) {
  const { x, y, names, curves, points } = comparison.overlay;
  const ink = inks(comparison);
  const along = (curves[0] ?? []).map((_, i, all) =>
    x.levels ? i : x.low + ((x.high - x.low) * i) / (all.length - 1),
  );
  /** @type {(curve: number[], i: number) => import("@observablehq/plot").Markish} */
  const asLine = (curve, i) => Plot.line(along, { x: along, y: curve, stroke: ink(names[i]), clip: true });
  // A category has nothing between its levels, so each gets dots, side by side.
  /** @type {typeof asLine} */
  const asDots = (curve, i) => {
    const offset = (i - (curves.length - 1) / 2) * DOT_SPACING;
    return Plot.dot(along, { x: (level) => level + offset, y: curve, r: 3.5, fill: ink(names[i]), clip: true });
  };
  const svg = plot({
    width,
    height: 330,
    marginLeft: axisMargin(y),
    x: scale(x, width),
    y: { ...scale(y, 300), grid: true },
    marks: [
      points && Plot.dot(points.x, { x: points.x, y: points.target, r: 1.8, fill: colour("data"), fillOpacity: 0.3 }),
      curves.map(x.levels ? asDots : asLine),
    ],
  });
  return {
    svg,
    legend: names.map((label) => ({ label, colour: ink(label) })),
    table: () =>
      along.map((value, r) => ({
        [x.label]: userValue(x, value),
        ...Object.fromEntries(names.map((name, i) => [name, curves[i][r]])),
      })),
  };
}
