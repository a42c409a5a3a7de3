// Maps of all sigmoids: the (|w|, θ) plane by its gap, and the error of constant scales.

import { clamp } from "../arrays.js";
import { colour, ramp } from "../colours.js";
import { customMark, plot } from "../plot.js";
import { linearScale } from "../scales.js";
import { add, addBadge, setAttributes } from "../svg.js";

/** @import {Markish} from "@observablehq/plot" */
/** @import {Audit, Drawing, GapMap, Part, State} from "../types.js" */
/** @typedef {Drawing & {svg: ReturnType<typeof plot>}} MapDrawing A drawing whose scales can be asked. */

/** The largest gap goes this far along the ramp, which leaves lines readable on top. */
const DARKEST_SHADE = 0.62;

/** The ranges of an error surface, as powers of ten. */
const LOG10_EPSILON = { low: -8, high: -1 };
const LOG10_C = { low: -8, high: 2 };

/**
 * @param {GapMap} map
 * @param {{width: number, height: number}} size
 * @param {Markish} [marks] to draw on top
 */
function gapPlane(map, size, marks) {
  const { norms: x, levels } = map;
  const [lowestTheta, highestTheta] = map.theta;
  const bands = levels.map((level, i) => ({
    label: `gap > ${level.gap}`,
    y: level.theta,
    colour: ramp()((DARKEST_SHADE * (i + 1)) / levels.length),
  }));
  const curves = [
    { label: "C = 1", y: map.c_one, colour: colour("ink") },
    { label: "constrained MLP", y: map.constrained, colour: colour("sigmoid") },
    { label: "dummy input, below", y: map.dummy, colour: colour("gaussian") },
  ];
  const svg = plot({
    ...size,
    marginLeft: 46,
    clip: true,
    x: { ...linearScale("|w|"), domain: [0, x.at(-1)] },
    y: { ...linearScale("θ"), domain: map.theta },
    marks: [
      Plot.frame({ fill: ramp()(0) }),
      bands.map((band) => Plot.areaY(x, { x, y1: band.y, y2: highestTheta, fill: band.colour })),
      Plot.areaY(x, { x, y1: lowestTheta, y2: map.dummy, fill: colour("gaussian"), fillOpacity: 0.12 }),
      curves.map((curve) => Plot.line(x, { x, y: curve.y, stroke: curve.colour, strokeWidth: 1.6 })),
      marks,
    ],
  });
  const everyOtherBand = bands.filter((_, i) => i % 2 === 1);
  return { svg, legend: [...curves, ...everyOtherBand] };
}

/**
 * A map with a dot for the explorer's unit. It is drawn once for each width and theme; then only the dot moves.
 * @param {object} map
 * @param {(part: Part, width: number) => MapDrawing} map.draw
 * @param {(state: State) => {x: number, y: number}} map.pointOf where a unit is on the map
 * @param {(x: number, y: number) => State} map.stateAt which unit is at a point of the map
 * @returns {(part: Part, state: State, width: number) => Drawing}
 */
function withDot({ draw, pointOf, stateAt }) {
  /** @type {{key: string, drawing: MapDrawing, dot: Element} | undefined} */
  let cached;
  return (part, state, width) => {
    const key = `${width} ${colour("panel")}`;
    if (cached?.key !== key) {
      const drawing = draw(part, width);
      const style = { class: "dot", r: 6, fill: colour("ink"), stroke: colour("panel"), "stroke-width": 2 };
      cached = { key, drawing, dot: add(drawing.svg, "circle", style) };
    }
    const xScale = cached.drawing.svg.scale("x");
    const yScale = cached.drawing.svg.scale("y");
    const point = pointOf(state);
    setAttributes(cached.dot, { cx: xScale?.apply(point.x), cy: yScale?.apply(point.y) });
    /** @param {[number, number]} pixel */
    const dragTo = ([x, y]) => stateAt(xScale?.invert?.(x), yScale?.invert?.(y));
    return { ...cached.drawing, grab: () => dragTo };
  };
}

/**
 * @param {Part} part
 * @param {number} width
 * @returns {MapDrawing}
 */
function drawGapMap({ map }, width) {
  const table = () =>
    map.norms.map((norm, i) => ({ norm, c_one: map.c_one[i], constrained: map.constrained[i], dummy: map.dummy[i] }));
  return { ...gapPlane(map, { width, height: 250 }), table };
}

/** The explorer's unit on the plane. */
export const gapMap = withDot({
  draw: drawGapMap,
  pointOf: ({ norm, theta }) => ({ x: norm, y: theta }),
  stateAt: (norm, theta) => ({ norm, theta }),
});

/**
 * An audit's units on the plane.
 * @param {Audit} audit
 * @param {number} width
 * @returns {Drawing}
 */
export function places({ map, units }, width) {
  // The first units matter most, so they are drawn last, on top.
  const badges = customMark((group, x, y) => {
    for (const unit of units.toReversed()) {
      addBadge(group, unit, x(unit.norm), y(unit.theta));
    }
  });
  const table = () => units.map(({ number, norm, theta, log_c, gap }) => ({ unit: number, norm, theta, log_c, gap }));
  return { ...gapPlane(map, { width, height: 310 }, badges), table };
}

/**
 * @param {NonNullable<Part["surfaces"]>[number]} surface
 * @param {number} width
 * @returns {MapDrawing}
 */
function drawErrorSurface({ log10_c: decades, norms, log10_epsilon: errors }, width) {
  const { low, high } = LOG10_EPSILON;
  const shade = d3.scaleSequential([low, high], ramp());
  const thresholds = d3.range(low + 1, high + 1);
  const contours = Plot.contour(errors, {
    width: decades.length,
    height: norms.length,
    x1: decades[0],
    x2: decades.at(-1),
    y1: norms[0],
    y2: norms.at(-1),
    thresholds,
    fill: Plot.identity,
  });
  const svg = plot({
    width,
    height: 270,
    marginLeft: 42,
    x: { ...linearScale("C"), tickFormat: (decade) => `1e${decade}` },
    y: linearScale("|w|"),
    color: { type: "linear", domain: [low, high], interpolate: ramp() },
    marks: [Plot.frame({ fill: shade(low) }), contours],
  });
  const everyOtherThreshold = thresholds.filter((_, i) => i % 2 === 0);
  const legend = everyOtherThreshold.map((level) => ({ label: `ε 1e${level}`, colour: shade(level) }));
  const table = () =>
    errors.map((error, i) => ({
      log10_c: decades[i % decades.length],
      norm: norms[Math.floor(i / decades.length)],
      log10_epsilon: error,
    }));
  return { svg, legend, table };
}

/**
 * The explorer's unit on the error of so many Gaussians. The horizontal axis is log₁₀ C, and log C = −(θ + |w|).
 * @param {{gaussians: number}} options
 */
export function errorSurface({ gaussians }) {
  return withDot({
    draw({ surfaces = [] }, width) {
      const [surface] = surfaces.filter(({ count }) => count === gaussians);
      return drawErrorSurface(surface, width);
    },
    pointOf: ({ norm, theta }) => ({ x: clamp(-(theta + norm) / Math.LN10, LOG10_C.low, LOG10_C.high), y: norm }),
    stateAt: (log10C, norm) => ({ norm, theta: -log10C * Math.LN10 - norm }),
  });
}
