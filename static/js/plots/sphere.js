// A sigmoid's levels as caps on a sphere that can be turned.

import { blank, colour, handle } from "../theme.js";
import { levelColour, levelTable } from "./circle.js";

/**
 * @param {import("../types.js").Part} part
 * @param {import("../types.js").State} state
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function sphere(part, { angle, tilt, spin, pitch, norm }, width) {
  const size = Math.min(width, 330);
  const svg = blank(size, size);
  const view = d3
    .geoOrthographic()
    .translate([size / 2, size / 2])
    .scale(0.44 * size)
    .rotate([-spin, -pitch]);
  /** @param {import("d3").GeoPermissibleObjects} shape */
  const draw = (shape) => svg.append("path").attr("d", d3.geoPath(view)(shape)).attr("fill", "none");
  /** @type {[number, number]} */
  const t = [angle, tilt];
  /** @param {number} degrees */
  const cap = (degrees) => d3.geoCircle().center(t).radius(Math.min(degrees, 179.9)).precision(4)();
  for (const [i, level] of part.levels.entries()) {
    if (level.angle === 0) break;
    const outlined = i % 2 === 0 && level.distance !== null;
    draw(cap(level.angle)).attr("fill", levelColour(level.value + 0.05));
    if (outlined)
      draw({ type: "LineString", coordinates: cap(level.angle).coordinates[0] }).attr("stroke", colour("gaussian"));
  }
  draw(d3.geoGraticule().step([30, 30])())
    .attr("stroke", colour("muted"))
    .attr("stroke-opacity", 0.25);
  draw({ type: "Sphere" }).attr("stroke", colour("ink")).attr("stroke-width", 2);

  /** @param {number[]} point */
  const fromViewer = (point) => d3.geoDistance(/** @type {[number, number]} */ (point), [spin, pitch]);
  // The handle for θ sits where the half-way level comes nearest the viewer.
  const edge = d3.least(cap(Math.min(Math.max(part.levels[4].angle, 16), 170)).coordinates[0], fromViewer) ?? t;
  const handles = Object.entries({ θ: edge, t })
    .filter(([, point]) => fromViewer(point) < Math.PI / 2)
    .map(([label, point]) => ({ label, at: view(/** @type {[number, number]} */ (point)) ?? [0, 0] }));
  for (const { label, at } of handles) handle(svg.node(), label, at[0], at[1]);
  return {
    svg: /** @type {Element} */ (svg.node()),
    table: levelTable(part),
    legend: [{ label: "the sigmoid’s levels", colour: colour("sigmoid") }],
    grab(start) {
      const held = handles.findLast(({ at }) => Math.hypot(at[0] - start[0], at[1] - start[1]) < 18)?.label;
      /** @returns {import("../types.js").State} */
      return (point) => {
        const [longitude, latitude] = view.invert?.(point) ?? t;
        if (held === "t") return { angle: longitude, tilt: latitude };
        if (held) return { theta: -norm * Math.cos(d3.geoDistance(t, [longitude, latitude])) };
        return {
          spin: ((spin - (point[0] - start[0]) / 2 + 900) % 360) - 180,
          pitch: pitch + (point[1] - start[1]) / 2,
        };
      };
    },
  };
}
