// What the plots over two inputs share: the frame, and shapes traced from the slice's square grid.

import { clamp, gridValue } from "../arrays.js";
import { classColour, classLegend, colour, ramp } from "../colours.js";
import { tickFormat } from "../labels.js";
import { customMark, MARGINS, plot } from "../plot.js";
import { axisMargin, columnScale, logTickLabel, logTicks, userValue } from "../scales.js";

/** @import {Axis, Segments, Slice} from "../types.js" */

/**
 * A layer draws on the plane, given a function from grid steps to pixels.
 * @typedef {(column: number, row: number) => [number, number]} ToPixels
 * @typedef {(group: SVGElement, toPixels: ToPixels) => void} Layer
 * @typedef {{below: Layer, marks?: import("@observablehq/plot").Markish, above: Layer}} Layers
 */

const MAX_HEIGHT = 480;
const LEGEND_TICKS = 5;

/** d3 puts a grid point in the middle of its cell. */
const HALF_CELL = 0.5;
/** An area is blurred over `radius` grid steps, and outlined below one half so that neighbours leave no seam. */
const SMOOTHING = { radius: 0.6, threshold: 0.36 };
/** A badge keeps `edge` grid steps from the frame, and needs `leastArea` points. Depth is a blur of `radius` steps. */
const BADGE_PLACE = { edge: 6, leastArea: 12, radius: 7 };

/**
 * Draws a frame that is square if it has the room.
 * @param {Slice} slice
 * @param {number} width
 * @param {Layers} layers
 */
export function plane(slice, width, { below, marks, above }) {
  const marginLeft = axisMargin(slice.y);
  const side = width - marginLeft;
  const height = Math.min(side + (MARGINS.marginTop + MARGINS.marginBottom - MARGINS.marginRight), MAX_HEIGHT);
  /** @type {(axis: Axis, step: number) => number} */
  const valueAt = (axis, step) => gridValue(axis, clamp(step, 0, slice.size - 1), slice.size);
  /** @param {Layer} layer */
  const asMark = (layer) =>
    customMark((group, x, y) => {
      /** @type {ToPixels} */
      const toPixels = (column, row) => [x(valueAt(slice.x, column)), y(valueAt(slice.y, row))];
      layer(group, toPixels);
    });
  return plot({
    width,
    height,
    marginLeft,
    x: columnScale(slice.x, width),
    y: columnScale(slice.y, height),
    marks: [asMark(below), marks, Plot.frame({ stroke: colour("line") }), asMark(above)],
  });
}

/**
 * Returns the attributes of a path that covers where a value on the grid is at least a threshold.
 * @param {ToPixels} toPixels
 * @param {number[]} values
 * @param {number} threshold
 */
export function areaAbove(toPixels, values, threshold) {
  const size = Math.sqrt(values.length);
  const polygons = d3.contours().size([size, size]).contour(values, threshold).coordinates;
  /** @param {number[]} vertex */
  const format = ([column, row]) => toPixels(column - HALF_CELL, row - HALF_CELL).map((pixel) => pixel.toFixed(1));
  const rings = polygons.flat().map((ring) => `M${ring.map(format).join("L")}Z`);
  return { d: rings.join(""), "fill-rule": "evenodd" };
}

/**
 * Returns the attributes of a path that covers where a label holds, with the grid's steps smoothed away.
 * @param {ToPixels} toPixels
 * @param {number[]} labels
 * @param {number} label
 */
export function labelledArea(toPixels, labels, label) {
  const indicator = labels.map((other) => Number(other === label));
  d3.blur2({ data: indicator, width: Math.sqrt(labels.length) }, SMOOTHING.radius);
  return areaAbove(toPixels, indicator, SMOOTHING.threshold);
}

/**
 * Returns the attributes of a path that draws some segments.
 * @param {ToPixels} toPixels
 * @param {Segments} segments
 */
export function segmentLines(toPixels, segments) {
  const moves = segments.map(([x1, y1, x2, y2]) => `M${toPixels(x1, y1)}L${toPixels(x2, y2)}`);
  return { d: moves.join(""), fill: "none", "stroke-linecap": "round" };
}

/**
 * Returns the column and row that lie deepest inside a label's area, or null if that area cannot hold a badge.
 * @param {number[]} labels
 * @param {number} label
 * @returns {[number, number] | null}
 */
export function innermostPoint(labels, label) {
  const size = Math.sqrt(labels.length);
  /** @param {number} step */
  const isClearOfFrame = (step) => step >= BADGE_PLACE.edge && step < size - BADGE_PLACE.edge;
  const inside = labels.map((other, i) => {
    const column = i % size;
    const row = Math.floor(i / size);
    return Number(other === label && isClearOfFrame(column) && isClearOfFrame(row));
  });
  if (d3.sum(inside) < BADGE_PLACE.leastArea) {
    return null;
  }
  const depths = [...inside];
  d3.blur2({ data: depths, width: size }, BADGE_PLACE.radius);
  const deepest = d3.maxIndex(depths, (depth, i) => depth * inside[i]);
  return [deepest % size, Math.floor(deepest / size)];
}

/**
 * Returns the colour of each value of the target.
 * @param {Slice} slice
 * @returns {(value: number) => string}
 */
export function targetColours({ target }) {
  if (target.levels) {
    return classColour;
  }
  const scale = target.log ? d3.scaleSequentialLog : d3.scaleSequential;
  return scale([target.low, target.high], ramp()).clamp(true);
}

/**
 * Returns a key to the target's colours.
 * @param {Slice} slice
 */
export function targetLegend(slice) {
  const { target } = slice;
  if (target.levels) {
    return classLegend(target);
  }
  const shade = targetColours(slice);
  const amounts = target.log ? logTicks(target.low, target.high) : d3.ticks(target.low, target.high, LEGEND_TICKS);
  const format = target.log ? logTickLabel : tickFormat(amounts);
  return amounts.map((amount) => ({ label: format(amount), colour: shade(amount) }));
}

/**
 * Returns the slice's grid as rows of a table.
 * @param {Slice} slice
 * @param {(point: number) => Record<string, unknown>} columnsAt
 */
export function gridTable(slice, columnsAt) {
  /** @param {Axis} axis */
  const valuesOf = (axis) =>
    d3.quantize((share) => userValue(axis, axis.low + share * (axis.high - axis.low)), slice.size);
  const xValues = valuesOf(slice.x);
  const yValues = valuesOf(slice.y);
  return slice.regions.map((_, point) => ({
    [slice.x.label]: xValues[point % slice.size],
    [slice.y.label]: yValues[Math.floor(point / slice.size)],
    ...columnsAt(point),
  }));
}
