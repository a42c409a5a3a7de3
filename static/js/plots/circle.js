// A unit on the circle: its straight levels and its rings.

import { blank, colour, handle, text } from "../theme.js";

/** @import {Drawing, Part, State} from "../types.js" */

/** The arrow reaches the circle at this |w|. */
const NORM_AT_CIRCLE = 6;

/** @param {number} value */
export function levelColour(value) {
  return d3.interpolateRgb(colour("panel"), colour("sigmoid"))(0.62 * value);
}

/** @param {Part} part */
export function levelTable({ levels }) {
  return () => levels;
}

/**
 * A square in which the unit circle is drawn about the origin.
 * @param {number} width
 */
function stage(width, span = 3.6) {
  const size = Math.min(width, 330);
  const svg = blank(size, size);
  const radius = size / span;
  // A nested svg clips, and survives a download as a clip path's ID might not.
  const box = svg.append("svg").attr("width", size).attr("height", size);
  return { svg, size, radius, centre: box.append("g").attr("transform", `translate(${size / 2},${size / 2})`) };
}

/**
 * @param {ReturnType<typeof stage>["centre"]} group
 * @param {number} x
 * @param {number} r
 * @param {string} stroke
 */
function ring(group, x, r, stroke) {
  return group.append("circle").attr("cx", x).attr("r", r).attr("fill", "none").attr("stroke", stroke);
}

/**
 * @param {Part} part
 * @param {State} state
 * @param {number} width
 * @returns {Drawing}
 */
export function circle(part, { angle, norm, radius: length = 1 }, width) {
  const { svg, size, radius, centre } = stage(width);
  const turned = centre.append("g").attr("transform", `rotate(${-angle})`);
  for (const { value, height } of part.levels) {
    const x = Math.max(height * radius, -size);
    turned
      .append("rect")
      .attr("x", x)
      .attr("y", -size)
      .attr("width", 2 * size)
      .attr("height", 2 * size)
      .attr("fill", levelColour(value + 0.05));
  }
  for (const { distance } of part.levels.filter((_, i) => i % 2 === 0)) {
    if (distance !== null) ring(turned, radius, distance * radius, colour("gaussian")).attr("stroke-opacity", 0.8);
  }
  ring(turned, 0, radius, colour("ink")).attr("stroke-width", 2);
  if (length !== 1) ring(turned, 0, length * radius, colour("ink")).attr("stroke-dasharray", "3 4");
  const reach = (norm / NORM_AT_CIRCLE) * radius;
  turned.append("path").attr("d", `M0,0H${reach}`).attr("stroke", colour("ink")).attr("stroke-width", 2);

  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  /** @type {(along: number, across: number) => [number, number]} */
  const place = (along, across) => [along * cos - across * sin, -along * sin - across * cos];
  const half = place(Math.min(Math.max(part.levels[4].height, -1.35), 1.35) * radius, 0.5 * radius);
  const t = place(radius, 0);
  centre.append("circle").attr("cx", t[0]).attr("cy", t[1]).attr("r", 4.5).attr("fill", colour("gaussian"));
  text(centre.node(), "t", ...place(radius + 10, -11), "middle").attr("font-size", 14);
  handle(centre.node(), "θ", ...half);
  handle(centre.node(), "w", ...place(reach, 0));
  return {
    svg: /** @type {Element} */ (svg.node()),
    table: levelTable(part),
    legend: [
      { label: "the sigmoid’s levels", colour: colour("sigmoid") },
      { label: "rings around t", colour: colour("gaussian"), hollow: true },
    ],
    grab(start) {
      const movesTheta = Math.hypot(start[0] - size / 2 - half[0], start[1] - size / 2 - half[1]) < 22;
      /** @returns {State} */
      return ([px, py]) => {
        const [x, y] = [(px - size / 2) / radius, (size / 2 - py) / radius];
        if (movesTheta) return { theta: -norm * (x * cos + y * sin) };
        return { angle: (Math.atan2(y, x) * 180) / Math.PI, norm: NORM_AT_CIRCLE * Math.hypot(x, y) };
      };
    },
  };
}

/**
 * Two Gaussians that agree on the circle.
 * @param {Part} part
 * @param {State} _state
 * @param {number} width
 * @returns {Drawing}
 */
export function rings(part, _state, width) {
  const { svg, radius, centre } = stage(Math.min(width, 290), 4.2);
  const shifted = centre.append("g").attr("transform", `translate(${-0.9 * radius},0)`);
  const inks = [colour("gaussian"), colour("data")];
  ring(shifted, 0, radius, colour("ink")).attr("stroke-width", 2);
  for (const { stretched, centre: x, radius: r } of part.rings) {
    const ink = inks[Number(stretched)];
    ring(shifted, x * radius, r * radius, ink)
      .attr("stroke-width", 1.5)
      .attr("stroke-dasharray", stretched ? "4 3" : null);
    ring(shifted, x * radius, 3, ink).attr("fill", ink);
  }
  const legend = ["the Gaussian", "its twin"].map((label, i) => ({ label, colour: inks[i] }));
  return { svg: /** @type {Element} */ (svg.node()), legend, table: () => part.rings };
}
