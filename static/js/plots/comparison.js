// Recipes side by side.

import { axisMargin, classColour, colour, errorScale, labelled, plot, scale, userValue } from "../theme.js";

/** @import {Comparison, Drawing} from "../types.js" */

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
 * @param {Comparison} comparison
 * @param {number} width
 * @returns {Drawing}
 */
export function frontier(comparison, width) {
  const { measure } = comparison;
  const entries = comparison.entries.filter((entry) => entry.error !== null);
  const ink = inks(comparison);
  const place = { x: "parameters", y: "error" };
  // Among many, only those that no smaller recipe beats are named; entries are ordered by error.
  const named = entries.filter(
    (entry, i) => entries.length < 9 || entries.slice(0, i).every((better) => better.parameters > entry.parameters),
  );
  const errors = entries.flatMap((entry) => entry.errors);
  const sizes = entries.map((entry) => entry.parameters);
  const svg = plot({
    width,
    height: 360,
    marginLeft: 58,
    x: { ...errorScale("parameters", sizes), insetLeft: 14, insetRight: 80 },
    y: { ...(measure.startsWith("MSE") ? errorScale(measure, errors) : labelled(measure)), grid: true, inset: 10 },
    marks: [
      Plot.ruleX(entries, {
        x: "parameters",
        y1: (entry) => d3.min(entry.errors),
        y2: (entry) => d3.max(entry.errors),
        stroke: (entry) => ink(entry.name),
        strokeOpacity: 0.5,
      }),
      Plot.dot(entries, { ...place, r: 4.5, title: "name", fill: (entry) => ink(entry.name) }),
      Plot.text(named, { ...place, text: "name", textAnchor: "start", dx: 8, fill: colour("ink") }),
    ],
  });
  return {
    svg,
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
