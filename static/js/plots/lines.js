// Some curves over one axis. In the explorer several redraw at each move of a slider, so this draws its own elements,
// which is quicker than Plot. Lengths are in pixels.

import { classColour, colour } from "../colours.js";
import { add, addText, CENTRED, emptySvg, halo } from "../svg.js";

/** @import {ScaleLinear} from "d3" */
/** @import {Drawing, Lines, Mark} from "../types.js" */

/**
 * @typedef {Lines["series"][number]} Series
 * @typedef {{svg: Element, x: ScaleLinear<number, number>, y: ScaleLinear<number, number>, width: number}} Frame
 */

const HEIGHT = 280;
const MARGIN = { top: 18, right: 14, bottom: 38, left: 58 };
const BOTTOM = HEIGHT - MARGIN.bottom;

const Y_TICKS = 5;
const X_TICK_SPACING = 80;
/** The ticks have exponents on an axis that spans less than `span`, or goes above `top`. */
const PLAIN_AXIS = { span: 1e-3, top: 1e5 };

/** How far each text is from the axis or the edge that it belongs to. */
const TEXT_OFFSET = { yTick: 5, xTick: 11, xTitle: 8, yTitle: 7 };
/** The shaded stretch starts at `top`, and has its label near its upper right corner. */
const BEYOND = { top: 4, labelInset: 6, labelY: 34 };
/** A mark's label is to its upper right, and starts at least `room` from the edge. */
const MARK_LABEL = { dx: 7, dy: -9, room: 30 };

/**
 * How each style that the server names is drawn. The colours of "other" are those of classes.
 * @type {Record<string, {colourName?: string, width?: number, dashes?: string}>}
 */
const STYLES = {
  sigmoid: { colourName: "sigmoid", width: 2.6 },
  gaussian: { colourName: "gaussian", width: 2.6 },
  over: { colourName: "gaussian", width: 2.6, dashes: "4 4" },
  part: { colourName: "gaussian", width: 1.5 },
  area: { colourName: "data" },
  target: { colourName: "ink", width: 5 },
  pair: { colourName: "muted", width: 1.5, dashes: "4 4" },
  other: { width: 1.6 },
};

/**
 * @param {Series} curve
 * @param {Series[]} series all the plot's curves
 */
function colourOf(curve, series) {
  const { colourName } = STYLES[curve.style];
  if (colourName) {
    return colour(colourName);
  }
  const others = series.filter(({ style }) => style === curve.style);
  return classColour(others.indexOf(curve));
}

/**
 * The y axis spans the curves, and 0 too unless the plot has marks.
 * @param {Lines} lines
 * @param {number} width
 * @returns {Frame}
 */
function frameOf({ x: along, series, marks = [] }, width) {
  const values = series.flatMap((curve) => curve.y);
  if (marks.length === 0) {
    values.push(0);
  }
  const [low = 0, high = 1] = d3.extent(values);
  return {
    svg: emptySvg(width, HEIGHT),
    x: d3.scaleLinear([along[0], along[along.length - 1]], [MARGIN.left, width - MARGIN.right]),
    y: d3.scaleLinear([low, high], [BOTTOM, MARGIN.top]),
    width,
  };
}

/** @param {Frame} frame */
function addGridAndTicks({ svg, x, y, width }) {
  const fill = colour("muted");
  const yTicks = y.ticks(Y_TICKS);
  const grid = yTicks.map((tick) => `M${MARGIN.left},${y(tick)}H${width - MARGIN.right}`);
  add(svg, "path", { d: grid.join(""), fill: "none", stroke: colour("muted"), "stroke-opacity": 0.15 });

  const [low, high] = y.domain();
  const needsExponent = high - low < PLAIN_AXIS.span || high > PLAIN_AXIS.top;
  const yFormat = needsExponent ? d3.format(".1~e") : y.tickFormat(Y_TICKS);
  for (const tick of yTicks) {
    const label = tick === 0 ? "0" : yFormat(tick);
    addText(svg, label, { x: MARGIN.left - TEXT_OFFSET.yTick, y: y(tick), "text-anchor": "end", fill });
  }

  const xTickCount = width / X_TICK_SPACING;
  const xFormat = x.tickFormat(xTickCount);
  for (const tick of x.ticks(xTickCount)) {
    addText(svg, xFormat(tick), { x: x(tick), y: BOTTOM + TEXT_OFFSET.xTick, ...CENTRED, fill });
  }
}

/**
 * @param {Frame} frame
 * @param {Lines} lines
 */
function addTitles({ svg, x }, { x_label, y_label }) {
  const [left, right] = x.range();
  const style = { ...CENTRED, fill: colour("muted") };
  addText(svg, x_label, { x: (left + right) / 2, y: HEIGHT - TEXT_OFFSET.xTitle, ...style });
  addText(svg, y_label, { x: -BOTTOM / 2, y: TEXT_OFFSET.yTitle, transform: "rotate(-90)", ...style });
}

/**
 * Shades the plot from some x on.
 * @param {Frame} frame
 * @param {Mark} beyond
 */
function addBeyond({ svg, x }, beyond) {
  const start = x(beyond.x);
  const [, right] = x.range();
  if (start >= right) {
    return;
  }
  const fill = colour("muted");
  add(svg, "path", { d: `M${start},${BEYOND.top}H${right}V${BOTTOM}H${start}Z`, fill, "fill-opacity": 0.09 });
  addText(svg, beyond.label, { x: right - BEYOND.labelInset, y: BEYOND.labelY, "text-anchor": "end", fill });
}

/**
 * @param {Frame} frame
 * @param {Lines} lines
 * @param {Series} curve
 */
function addCurve({ svg, x, y }, { x: along, series }, curve) {
  /** @type {[number, number][]} */
  const points = curve.y.map((value, i) => [x(along[i]), y(value)]);
  const ink = colourOf(curve, series);
  if (curve.style === "area") {
    const area = d3.area().y0(y(0));
    add(svg, "path", { d: area(points), fill: ink, "fill-opacity": 0.3 });
    return;
  }
  const { width, dashes } = STYLES[curve.style];
  add(svg, "path", {
    d: d3.line()(points),
    fill: "none",
    stroke: ink,
    "stroke-width": width,
    "stroke-dasharray": dashes,
  });
}

/**
 * @param {Frame} frame
 * @param {Mark} mark
 */
function addMark({ svg, x, y }, mark) {
  const [, right] = x.range();
  add(svg, "circle", { cx: x(mark.x), cy: y(mark.y), r: 3.5, fill: colour("ink") });
  const labelX = Math.min(x(mark.x) + MARK_LABEL.dx, right - MARK_LABEL.room);
  addText(svg, mark.label, { x: labelX, y: y(mark.y) + MARK_LABEL.dy, ...halo() });
}

/**
 * The parts of a sum look alike, so they share one entry.
 * @param {Series[]} series
 */
function legendOf(series) {
  const [first] = series;
  if (first.style === "part") {
    return [{ label: "each Gaussian", colour: colourOf(first, series) }];
  }
  return series.map((curve) => ({ label: curve.label, colour: colourOf(curve, series) }));
}

/**
 * @param {Lines} data
 * @param {number} width
 * @returns {Drawing}
 */
export function lines(data, width) {
  const { series, marks = [], beyond } = data;
  const frame = frameOf(data, width);
  addGridAndTicks(frame);
  addTitles(frame, data);
  if (beyond) {
    addBeyond(frame, beyond);
  }
  for (const curve of series) {
    addCurve(frame, data, curve);
  }
  for (const mark of marks) {
    addMark(frame, mark);
  }
  /** @type {(value: number, step: number) => Record<string, unknown>} */
  const tableRow = (value, step) => ({
    [data.x_label]: value,
    ...Object.fromEntries(series.map((curve) => [curve.label, curve.y[step]])),
  });
  return { svg: frame.svg, legend: legendOf(series), table: () => data.x.map(tableRow) };
}
