// Maps of all sigmoids: the (|w|, θ) plane by its gap, and the error of constant scales.

import { badge, colour, custom, labelled, plot, ramp } from "../theme.js";

/** @import {Audit, Drawing, GapMap, Part, State} from "../types.js" */

/**
 * @param {GapMap} map
 * @param {number} width
 * @param {number} height
 * @param {import("@observablehq/plot").Markish} marks
 */
function plane(map, width, height, marks) {
  const { norms: x, levels, theta } = map;
  /** @param {number} i */
  const shade = (i) => ramp()((0.62 * (i + 1)) / levels.length);
  const curves = [
    { label: "C = 1", y: map.c_one, colour: colour("ink") },
    { label: "constrained MLP", y: map.constrained, colour: colour("sigmoid") },
    { label: "dummy input, below", y: map.dummy, colour: colour("gaussian") },
  ];
  const svg = plot({
    width,
    height,
    marginLeft: 46,
    clip: true,
    x: { ...labelled("|w|"), domain: [0, x[x.length - 1]] },
    y: { ...labelled("θ"), domain: theta },
    marks: [
      Plot.frame({ fill: ramp()(0) }),
      levels.map((level, i) => Plot.areaY(x, { x, y1: level.theta, y2: theta[1], fill: shade(i) })),
      Plot.areaY(x, { x, y1: theta[0], y2: map.dummy, fill: colour("gaussian"), fillOpacity: 0.12 }),
      curves.map(({ y, colour: stroke }) => Plot.line(x, { x, y, stroke, strokeWidth: 1.6 })),
      marks,
    ],
  });
  const gaps = levels
    .map((level, i) => ({ label: `gap > ${level.gap}`, colour: shade(i) }))
    .filter((_, i) => i % 2 === 1);
  return { svg, legend: [...curves, ...gaps] };
}

/**
 * A map with a dot for the explorer's unit. It is drawn once for each width and theme; then only the dot moves.
 * @param {(part: Part, width: number) => Drawing & {svg: ReturnType<typeof plot>}} draw
 * @param {(state: State) => number[]} locate
 * @param {(x: number, y: number) => State} choose
 * @returns {(part: Part, state: State, width: number) => Drawing}
 */
function withDot(draw, locate, choose) {
  /** @type {ReturnType<typeof draw>} */
  let drawing;
  let drawnFor = "";
  return (part, state, width) => {
    const key = `${width} ${colour("panel")}`;
    if (drawnFor !== key) {
      [drawnFor, drawing] = [key, draw(part, width)];
      d3.select(drawing.svg)
        .append("circle")
        .attr("class", "dot")
        .attr("r", 6)
        .attr("fill", colour("ink"))
        .attr("stroke", colour("panel"))
        .attr("stroke-width", 2);
    }
    const [x, y] = [drawing.svg.scale("x"), drawing.svg.scale("y")];
    const [across, up] = locate(state);
    d3.select(drawing.svg).select(".dot").attr("cx", x?.apply(across)).attr("cy", y?.apply(up));
    return { ...drawing, grab: () => (point) => choose(x?.invert?.(point[0]), y?.invert?.(point[1])) };
  };
}

export const gapMap = withDot(
  ({ map }, width) => ({
    ...plane(map, width, 250, null),
    table: () =>
      map.norms.map((norm, i) => ({ norm, c_one: map.c_one[i], constrained: map.constrained[i], dummy: map.dummy[i] })),
  }),
  ({ norm, theta }) => [norm, theta],
  (norm, theta) => ({ norm, theta }),
);

/**
 * @param {Audit} audit
 * @param {number} width
 * @returns {Drawing}
 */
export function places({ map, units }, width) {
  const badges = custom((group, x, y) => {
    for (const unit of units.toReversed()) badge(group, unit, x(unit.norm), y(unit.theta));
  });
  return {
    ...plane(map, width, 310, badges),
    table: () => units.map(({ number, norm, theta, log_c, gap }) => ({ unit: number, norm, theta, log_c, gap })),
  };
}

/** @param {number} count */
export function errorSurface(count) {
  return withDot(
    ({ surfaces = [] }, width) => {
      const {
        log10_c: decades,
        norms,
        log10_epsilon: errors,
      } = surfaces.filter((surface) => surface.count === count)[0];
      const shade = d3.scaleSequential([-8, -1], ramp());
      const grid = {
        width: decades.length,
        height: norms.length,
        x1: decades[0],
        x2: decades.at(-1),
        y1: norms[0],
        y2: norms.at(-1),
      };
      return {
        svg: plot({
          width,
          height: 270,
          marginLeft: 42,
          x: { ...labelled("C"), tickFormat: (decade) => `1e${decade}` },
          y: labelled("|w|"),
          color: { type: "linear", domain: [-8, -1], interpolate: ramp() },
          marks: [
            Plot.frame({ fill: shade(-8) }),
            Plot.contour(errors, { ...grid, thresholds: d3.range(-7, 0), fill: Plot.identity }),
          ],
        }),
        legend: [-7, -5, -3, -1].map((level) => ({ label: `ε 1e${level}`, colour: shade(level) })),
        table: () =>
          errors.map((error, i) => ({
            log10_c: decades[i % decades.length],
            norm: norms[Math.floor(i / decades.length)],
            log10_epsilon: error,
          })),
      };
    },
    ({ norm, theta }) => [Math.min(Math.max(-(theta + norm) / Math.LN10, -8), 2), norm],
    (decade, norm) => ({ norm, theta: -decade * Math.LN10 - norm }),
  );
}
