// The model over two inputs, with an ellipse for each Gaussian and a line for each sigmoid.

import { badge, colour, unitColour } from "../theme.js";
import { fillAbove, fillLabel, gridTable, plane, targetColours, targetLegend, trace } from "./plane.js";

/**
 * The answers as shades, and the rows as dots.
 * @param {import("../types.js").Slice} slice
 * @param {number} width
 * @returns {Pick<Parameters<typeof plane>[2], "below" | "marks">}
 */
export function shading(slice, width) {
  const { target, classes, points } = slice;
  const [answers] = slice.answers;
  const shade = targetColours(slice);
  return {
    below(group, at) {
      if (classes) {
        for (const level of new Set(classes))
          fillLabel(group, at, classes, level).attr("fill", shade(level)).attr("fill-opacity", 0.2);
        return;
      }
      const step = (target.high - target.low) / 24;
      fillAbove(group, at, answers, Number.NEGATIVE_INFINITY).attr("fill", shade(target.low));
      for (const level of d3.range(target.low + step, target.high, step)) {
        fillAbove(group, at, answers, level).attr("fill", shade(level + step / 2));
      }
    },
    marks:
      points &&
      Plot.dot(points.x, {
        x: points.x,
        y: points.y,
        r: width > 450 ? 2.3 : 1.8,
        fill: points.target.map((value) => shade(value)),
        stroke: colour(classes ? "panel" : "ink"),
        strokeOpacity: 0.3,
        strokeWidth: 0.6,
      }),
  };
}

/**
 * @param {import("../types.js").Slice} slice
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function surface(slice, width) {
  const { target, classes } = slice;
  const [answers] = slice.answers;
  const svg = plane(slice, width, {
    ...shading(slice, width),
    above(group, at) {
      const drawn = slice.units.filter((unit) => unit.outline && !unit.off);
      for (const { outline = [], ...unit } of drawn) {
        const line = d3.select(group).append("g").attr("data-unit", unit.number).node();
        trace(line, at, outline).attr("stroke", colour("panel")).attr("stroke-width", 3.6);
        trace(line, at, outline).attr("stroke", unitColour(unit)).attr("stroke-width", 2);
      }
      /** @type {number[][]} */
      const taken = [];
      for (const { outline = [], ...unit } of drawn) {
        // Each badge goes where its outline is farthest from the frame and the other badges.
        const room = (/** @type {number[]} */ [x, y]) =>
          Math.min(
            20,
            2 * Math.min(x, y, slice.size - x, slice.size - y),
            ...taken.map(([a, b]) => Math.hypot(x - a, y - b)),
          );
        const [x, y] = d3.greatest(outline, room) ?? [0, 0];
        taken.push([x, y]);
        badge(group, unit, ...at(x, y));
      }
    },
  });
  const table = () =>
    gridTable(slice, (i) =>
      classes ? { prediction: target.levels?.[classes[i]], probability: answers[i] } : { prediction: answers[i] },
    );
  return { svg, legend: targetLegend(slice), table };
}
