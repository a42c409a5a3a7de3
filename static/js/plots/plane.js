// What the plots over two inputs share: the frame, and shapes traced from the slice's grid.

import { tickFormat } from "../labels.js";
import { axisMargin, classColour, colour, custom, plot, ramp, scale, userValue } from "../theme.js";

/** @import {Segments, Slice} from "../types.js" */

/**
 * Draws on the plane. A layer gets a function from grid steps to pixels.
 * @typedef {(column: number, row: number) => [number, number]} ToPixels
 * @typedef {(group: SVGGElement, at: ToPixels) => void} Layer
 */

/**
 * @param {Slice} slice
 * @param {number} width
 * @param {{below: Layer, marks?: import("@observablehq/plot").Markish, above: Layer}} layers
 */
export function plane(slice, width, { below, marks, above }) {
  const marginLeft = axisMargin(slice.y);
  const height = Math.min(width - marginLeft + 34, 480);
  const last = slice.size - 1;
  /** @type {(axis: Slice["x"], step: number) => number} */
  const value = (axis, step) => axis.low + ((axis.high - axis.low) * Math.min(Math.max(step, 0), last)) / last;
  /** @param {Layer} layer */
  const mark = (layer) =>
    custom((group, x, y) => layer(group, (column, row) => [x(value(slice.x, column)), y(value(slice.y, row))]));
  return plot({
    width,
    height,
    marginLeft,
    x: scale(slice.x, width),
    y: scale(slice.y, height),
    marks: [mark(below), marks, Plot.frame({ stroke: colour("line") }), mark(above)],
  });
}

/**
 * Fills where a value on the grid is at least a threshold.
 * @param {SVGGElement} group
 * @param {ToPixels} at
 * @param {number[]} values
 * @param {number} threshold
 */
export function fillAbove(group, at, values, threshold) {
  const size = Math.sqrt(values.length);
  const rings = d3.contours().size([size, size]).contour(values, threshold).coordinates.flat();
  // d3 puts a grid point in the middle of its cell.
  const outline = rings.map(
    (ring) => `M${ring.map(([x, y]) => at(x - 0.5, y - 0.5).map((v) => v.toFixed(1))).join("L")}Z`,
  );
  return d3.select(group).append("path").attr("d", outline.join("")).attr("fill-rule", "evenodd");
}

/**
 * Fills where a label holds, with the grid's steps smoothed away.
 * @param {SVGGElement} group
 * @param {ToPixels} at
 * @param {number[]} labels
 * @param {number} label
 */
export function fillLabel(group, at, labels, label) {
  const data = labels.map((other) => Number(other === label));
  d3.blur2({ data, width: Math.sqrt(data.length) }, 0.6);
  return fillAbove(group, at, data, 0.36);
}

/**
 * The grid point that lies deepest inside a label's area, if that area can hold a badge.
 * @param {number[]} labels
 * @param {number} label
 * @returns {[number, number] | undefined}
 */
export function heartOf(labels, label) {
  const size = Math.sqrt(labels.length);
  const edge = 6;
  /** @param {number} step */
  const inner = (step) => step >= edge && step < size - edge;
  const data = labels.map((other, i) => Number(other === label && inner(i % size) && inner(Math.floor(i / size))));
  if (d3.sum(data) < 12) return undefined;
  const inside = [...data];
  d3.blur2({ data, width: size }, 7);
  const best = d3.maxIndex(data, (depth, i) => depth * inside[i]);
  return [best % size, Math.floor(best / size)];
}

/**
 * @param {Element | null} group
 * @param {ToPixels} at
 * @param {Segments} segments
 */
export function trace(group, at, segments) {
  const path = segments.map(([x1, y1, x2, y2]) => `M${at(x1, y1)}L${at(x2, y2)}`).join("");
  return d3.select(group).append("path").attr("d", path).attr("fill", "none").attr("stroke-linecap", "round");
}

/**
 * The colour of a value of the target.
 * @param {Slice} slice
 * @returns {(value: number) => string}
 */
export function targetColours({ target }) {
  return target.levels ? classColour : d3.scaleSequential([target.low, target.high], ramp()).clamp(true);
}

/**
 * The slice's grid as rows of a table.
 * @param {Slice} slice
 * @param {(point: number) => Record<string, unknown>} columns
 */
export function gridTable(slice, columns) {
  const [across, up] = [slice.x, slice.y].map((axis) =>
    d3.quantize((t) => userValue(axis, axis.low + t * (axis.high - axis.low)), slice.size),
  );
  return slice.regions.map((_, i) => ({
    [slice.x.label]: across[i % slice.size],
    [slice.y.label]: up[Math.floor(i / slice.size)],
    ...columns(i),
  }));
}

/**
 * A key to the target's colours.
 * @param {Slice} slice
 */
export function targetLegend(slice) {
  const { levels, low, high } = slice.target;
  const shade = targetColours(slice);
  if (levels) return levels.map((label, i) => ({ label, colour: shade(i) }));
  const amounts = d3.ticks(low, high, 5);
  const format = tickFormat(amounts);
  return amounts.map((amount) => ({ label: format(amount), colour: shade(amount) }));
}
