// The model over two inputs, with each unit's outline: an ellipse for a Gaussian, a line for a sigmoid.

import { colour, unitColour } from "../colours.js";
import { alongAxis } from "../scales.js";
import { add, addBadge } from "../svg.js";
import { areaAbove, gridTable, labelledArea, plane, segmentLines, targetColours, targetLegend } from "./plane.js";

/** @import {Drawing, Segments, Slice} from "../types.js" */
/** @import {Layer} from "./plane.js" */

/** The target's range is divided into so many shades. */
const SHADES = 24;
/** The dots are smaller in a plot of up to `narrowUpTo` pixels. */
const DOT = { radius: 2.3, narrowRadius: 1.8, narrowUpTo: 450 };
/** A badge gains nothing from more room than this, in grid steps. */
const AMPLE_ROOM = 20;

/**
 * Shades the plane by the predicted class or number.
 * @param {Slice} slice
 * @returns {Layer}
 */
export function predictionLayer(slice) {
  const { target, classes } = slice;
  const shade = targetColours(slice);
  if (classes) {
    return (group, toPixels) => {
      for (const level of new Set(classes)) {
        add(group, "path", { ...labelledArea(toPixels, classes, level), fill: shade(level), "fill-opacity": 0.2 });
      }
    };
  }
  const [predictions] = slice.answers;
  const valueAt = alongAxis(target);
  return (group, toPixels) => {
    add(group, "path", { ...areaAbove(toPixels, predictions, Number.NEGATIVE_INFINITY), fill: shade(target.low) });
    for (const step of d3.range(1, SHADES)) {
      const area = areaAbove(toPixels, predictions, valueAt(step / SHADES));
      add(group, "path", { ...area, fill: shade(valueAt((step + 1 / 2) / SHADES)) });
    }
  };
}

/**
 * The rows, if the slice has them, in the colours of their targets.
 * @param {Slice} slice
 * @param {number} width
 */
export function rowDots(slice, width) {
  const { classes, points } = slice;
  if (!points) {
    return null;
  }
  const shade = targetColours(slice);
  return Plot.dot(points.x, {
    x: points.x,
    y: points.y,
    r: width > DOT.narrowUpTo ? DOT.radius : DOT.narrowRadius,
    fill: points.target.map((value) => shade(value)),
    stroke: colour(classes ? "panel" : "ink"),
    strokeOpacity: 0.3,
    strokeWidth: 0.6,
  });
}

/**
 * Returns the point of an outline that is farthest from the frame and from the other badges.
 * @param {Segments} outline
 * @param {[number, number][]} otherBadges
 * @param {number} size the grid's points along a side
 * @returns {[number, number]}
 */
function badgePoint(outline, otherBadges, size) {
  /** @param {number[]} segment */
  const roomAt = ([x, y]) => {
    const toFrame = Math.min(x, y, size - x, size - y);
    const toBadges = otherBadges.map(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY));
    // The frame needs half the distance that another badge does.
    return Math.min(AMPLE_ROOM, 2 * toFrame, ...toBadges);
  };
  const [column, row] = d3.greatest(outline, roomAt) ?? [0, 0];
  return [column, row];
}

/**
 * Draws the outline of each unit that is on, and then their badges on top.
 * @param {Slice} slice
 * @returns {Layer}
 */
function unitsLayer(slice) {
  const units = slice.units.filter((unit) => unit.outline && !unit.off);
  return (group, toPixels) => {
    for (const unit of units) {
      const outline = segmentLines(toPixels, unit.outline ?? []);
      const unitGroup = add(group, "g", { "data-unit": unit.number });
      add(unitGroup, "path", { ...outline, stroke: colour("panel"), "stroke-width": 3.6 });
      add(unitGroup, "path", { ...outline, stroke: unitColour(unit), "stroke-width": 2 });
    }
    /** @type {[number, number][]} */
    const badges = [];
    for (const unit of units) {
      const point = badgePoint(unit.outline ?? [], badges, slice.size);
      badges.push(point);
      addBadge(group, unit, ...toPixels(...point));
    }
  };
}

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {Drawing}
 */
export function surface(slice, width) {
  const { target, classes } = slice;
  const [answers] = slice.answers;
  const svg = plane(slice, width, {
    below: predictionLayer(slice),
    marks: rowDots(slice, width),
    above: unitsLayer(slice),
  });
  /** @param {number} point */
  const columnsAt = (point) => {
    if (classes) {
      return { prediction: target.levels?.[classes[point]], probability: answers[point] };
    }
    return { prediction: answers[point] };
  };
  return { svg, legend: targetLegend(slice), table: () => gridTable(slice, columnsAt) };
}
