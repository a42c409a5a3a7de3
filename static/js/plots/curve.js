// The model along one input: the data and the fit above, the units' curves below, and the regions as bands in both.

import { runStarts } from "../arrays.js";
import { classColour, classLegend, colour, predictionColour, unitColour } from "../colours.js";
import { customMark, plot, tagWithUnit } from "../plot.js";
import { axisMargin, columnScale, linearScale, targetScale, userValue } from "../scales.js";
import { add, addBadge, setHeight, sizeOf } from "../svg.js";

/** @import {Drawing, Points, Slice} from "../types.js" */

/**
 * @typedef {{label: number, from: number, to: number}} Band A stretch of the input over which a label stays the same.
 *
 * @typedef {object} Frame What the two plots share.
 * @property {Slice} slice
 * @property {number[]} x The input at each step of the grid.
 * @property {number} width
 * @property {number} marginLeft
 */

/** These are in pixels. The strip, along the foot of the units' plot, shows whose territory each stretch is. */
const FIT_HEIGHT = { wide: 300, narrow: 230, narrowUpTo: 600 };
const UNITS = { height: 196, stripY: 147 };
const EXTRA_MARGIN = 6;
const NARROWEST_LABELLED_BAND = 26;

const BAND_OPACITY = 0.7;
/** Rows of classes lie below probability 0, in a line for each class, and the axis goes down to `bottom`. */
const CLASS_ROWS = { top: -0.02, depth: 0.1, bottom: -0.12 };

/**
 * @param {number[]} labels
 * @param {number[]} x
 * @returns {Band[]}
 */
function bandsOf(labels, x) {
  const starts = runStarts(labels);
  return starts.map((start, i) => {
    const end = starts[i + 1] ?? x.length - 1;
    return { label: labels[start], from: x[start], to: x[end] };
  });
}

/** @param {Band} band */
function middleOf({ from, to }) {
  return (from + to) / 2;
}

/**
 * @param {Frame} frame
 * @param {Band} band
 */
function hasRoomForLabel({ slice, width }, { from, to }) {
  const share = (to - from) / (slice.x.high - slice.x.low);
  return share * width > NARROWEST_LABELLED_BAND;
}

/** @param {Slice} slice */
function shownUnits(slice) {
  return slice.units.filter((unit) => unit.curve && !unit.off);
}

/**
 * Shades every other region.
 * @param {Frame} frame
 */
function regionShading({ slice, x }) {
  return Plot.rect(bandsOf(slice.regions, x), {
    x1: "from",
    x2: "to",
    fill: colour("wash"),
    fillOpacity: (_, i) => (i % 2 === 0 ? BAND_OPACITY : 0),
  });
}

/** @param {Frame} frame */
function regionNames(frame) {
  const { slice, x } = frame;
  const bands = bandsOf(slice.regions, x).filter((band) => hasRoomForLabel(frame, band));
  return Plot.text(bands, {
    x: middleOf,
    frameAnchor: "top",
    dy: 5,
    fontWeight: 650,
    text: (band) => slice.leaves[band.label].name,
  });
}

/**
 * @param {Slice} slice
 * @param {Points} points
 */
function rowDots({ target: { levels } }, { x, target }) {
  if (!levels) {
    return Plot.dot(x, { x, y: target, r: 2, fill: colour("data"), fillOpacity: 0.5 });
  }
  const y = target.map((level) => CLASS_ROWS.top - (CLASS_ROWS.depth * (level + 1 / 2)) / levels.length);
  return Plot.dot(x, { x, y, r: 2, fill: target.map(classColour), fillOpacity: 0.6 });
}

/**
 * @param {Frame} frame
 * @param {number[]} domain
 */
function fitPlot(frame, domain) {
  const { slice, x, width, marginLeft } = frame;
  const { target, answers, lower, upper, points } = slice;
  const interval =
    lower && Plot.areaY(x, { x, y1: lower, y2: upper, fill: colour("data"), fillOpacity: 0.13, clip: true });
  const rows = points && rowDots(slice, points);
  const predictions = answers.map((y, i) =>
    Plot.line(x, { x, y, stroke: predictionColour(target, i), strokeWidth: 2.2 }),
  );
  return plot({
    width,
    height: width > FIT_HEIGHT.narrowUpTo ? FIT_HEIGHT.wide : FIT_HEIGHT.narrow,
    marginLeft,
    marginBottom: 4,
    x: { ...columnScale(slice.x, width), axis: null },
    y: {
      ...targetScale(target.levels ? { ...target, label: "probability" } : target, domain),
      insetTop: 24,
      insetBottom: 8,
    },
    marks: [regionShading(frame), regionNames(frame), interval, rows, predictions],
  });
}

/** @param {Frame} frame */
function territoryStrip(frame) {
  const { slice, x } = frame;
  // A territory's label is its unit's number, or 0 where there is none.
  const territories = bandsOf(slice.territory, x).filter(({ label }) => label > 0);
  return customMark((group, toX) => {
    for (const band of territories) {
      const unit = slice.units[band.label - 1];
      const line = `M${toX(band.from) + 1},${UNITS.stripY}H${toX(band.to) - 1}`;
      add(group, "path", { d: line, stroke: unitColour(unit), "stroke-width": 4, "data-unit": unit.number });
      if (hasRoomForLabel(frame, band)) {
        addBadge(group, unit, toX(middleOf(band)), UNITS.stripY);
      }
    }
  });
}

/** @param {Frame} frame */
function unitsPlot(frame) {
  const { slice, x, width, marginLeft } = frame;
  const curves = shownUnits(slice).map((unit) =>
    Plot.line(x, {
      x,
      y: unit.curve,
      stroke: unitColour(unit),
      strokeWidth: 2,
      render: tagWithUnit(() => unit.number),
    }),
  );
  return plot({
    width,
    height: UNITS.height,
    marginLeft,
    marginTop: 4,
    x: columnScale(slice.x, width),
    y: {
      ...linearScale(slice.curve_label),
      ticks: 3,
      insetTop: 8,
      insetBottom: 30,
    },
    marks: [regionShading(frame), Plot.ruleY([0], { strokeOpacity: 0.4 }), curves, territoryStrip(frame)],
  });
}

/**
 * Moves one plot into another, below it, so that they download as one.
 * @param {Element} svg
 * @param {Element} below
 */
function appendBelow(svg, below) {
  const { height } = sizeOf(svg);
  const group = add(svg, "g", { transform: `translate(0,${height})` });
  group.append(...below.querySelectorAll(":scope > g"));
  setHeight(svg, height + sizeOf(below).height);
}

/**
 * @param {Frame} frame
 * @param {number} step
 */
function tableRow({ slice, x }, step) {
  const { target, answers, lower, upper } = slice;
  /** @type {Record<string, unknown>} */
  const row = { [slice.x.label]: userValue(slice.x, x[step]) };
  for (const [output, predictions] of answers.entries()) {
    const name = target.levels ? `p_${target.levels[output]}` : "prediction";
    row[name] = predictions[step];
  }
  if (lower) {
    row.lower = lower[step];
    row.upper = upper?.[step];
  }
  row.region = slice.leaves[slice.regions[step]].name;
  for (const unit of shownUnits(slice)) {
    row[`unit ${unit.number}`] = unit.curve?.[step];
  }
  return row;
}

/** @param {Slice} slice */
function legendOf({ target, lower }) {
  if (target.levels) {
    return classLegend(target);
  }
  return [{ label: lower ? "fit, with 90% interval" : "fit", colour: colour("ink") }];
}

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {Drawing}
 */
export function curve(slice, width) {
  const { target, answers, points } = slice;
  const x = d3.quantize(d3.interpolateNumber(slice.x.low, slice.x.high), slice.size);
  const values = target.levels
    ? [CLASS_ROWS.bottom, 1]
    : [target.low, target.high, ...answers[0], ...(points?.target ?? [])];
  const low = Math.min(...values);
  const high = Math.max(...values);
  const marginLeft = EXTRA_MARGIN + axisMargin({ ...target, type: "number", low, high });
  const frame = { slice, x, width, marginLeft };
  const svg = fitPlot(frame, [low, high]);
  appendBelow(svg, unitsPlot(frame));
  return { svg, legend: legendOf(slice), table: () => x.map((_, step) => tableRow(frame, step)) };
}
